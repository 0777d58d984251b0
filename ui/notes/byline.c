#include "ui/notes/byline.h"

#include <glib/gi18n.h>

#include "store/state/nip05-marks.h"
#include "store/system/unix-time.h"
#include "ui/model/idioms.h"
#include "ui/text/wording.h"
#include "ui/widgets/passage-label.h"
#include "ui/widgets/widget-tools.h"

struct _RoostByline {
  GtkBox parent_instance;

  GtkLabel *name;
  GtkWidget *mark;

  RoostLibrary *library;
  Pubkey person;
  char *address;
  GCancellable *checking;
};

G_DEFINE_FINAL_TYPE (RoostByline, roost_byline, GTK_TYPE_BOX)

static void
show_mark (RoostByline *self, bool is_verified)
{
  if (!is_verified && self->mark != NULL)
    gtk_box_remove (GTK_BOX (self), g_steal_pointer (&self->mark));
  if (!is_verified || self->mark != NULL)
    return;

  g_autofree char *description =
      g_strdup_printf (_ ("Verified as %s"), wording_nip05 (self->address));
  self->mark = icon_label_new ("roost-verified-symbolic", wording_nip05 (self->address));
  gtk_box_set_spacing (GTK_BOX (self->mark), 4);
  gtk_widget_add_css_class (self->mark, "verified");
  gtk_widget_set_tooltip_text (self->mark, description);
  set_accessible_name (self->mark, description);
  gtk_box_append (GTK_BOX (self), self->mark);
}

static void
on_checked (json_t *result, const GError *error, void *data)
{
  if (error == NULL)
    show_mark (data, json_is_true (json_object_get (result, "verified")));
}

/* roostd decides whether the address's host may be asked. */
static void
check_address (RoostByline *self)
{
  if (self->address == NULL)
    return;

  Nip05Mark mark = { 0 };
  nip05_mark_get (roost_library_get_state (self->library), &self->person, self->address, &mark,
                  NULL);
  show_mark (self, mark.verified);
  if (unix_time_now () < mark.ask_again_at)
    return;

  json_t *arguments = json_pack ("{s:s, s:s}", "address", self->address, "pubkey",
                                 bytes32_to_hex (&self->person).text);
  roost_service_call (roost_library_get_service (self->library), "nip05", arguments,
                      cancel_and_renew (&self->checking), on_checked, self);
}

static void
roost_byline_dispose (GObject *object)
{
  RoostByline *self = ROOST_BYLINE (object);
  cancel_and_clear (&self->checking);
  g_clear_pointer (&self->address, g_free);
  G_OBJECT_CLASS (roost_byline_parent_class)->dispose (object);
}

static void
roost_byline_class_init (RoostBylineClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_byline_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "byline");
}

static void
roost_byline_init (RoostByline *self)
{
  self->name = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->name));
}

void
roost_byline_show (RoostByline *self, RoostLibrary *library, const Profile *person,
                   const SearchTerms *terms)
{
  gtk_label_set_text (self->name, person->label);
  if (terms != NULL) {
    g_autoptr (PangoAttrList) highlights = highlight_matches (terms, person->label);
    gtk_label_set_attributes (self->name, highlights);
  }
  if (g_strcmp0 (person->nip05, self->address) == 0 &&
      bytes32_equal (&person->pubkey, &self->person))
    return;

  /* A stranger's host is not asked, but they may yet be followed. */
  if (self->library == NULL)
    listen_to (library, "viewer-changed", check_address, self);
  self->library = library;
  self->person = person->pubkey;
  cancel_and_clear (&self->checking);
  show_mark (self, false);
  g_free (self->address);
  self->address = g_strdup (person->nip05);
  check_address (self);
}
