#include "ui/app/welcome.h"

#include <glib/gi18n.h>

#include "ui/app/sibling.h"
#include "ui/model/idioms.h"
#include "ui/model/person-lookup.h"
#include "ui/model/route.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

struct _RoostWelcome {
  GtkBox parent_instance;

  GtkEditable *entry;
  GtkLabel *remark;

  RoostLibrary *library;
  PersonLookup lookup;
  GCancellable *sampling;
  bool is_account; /* or else someone to follow */
};

G_DEFINE_FINAL_TYPE (RoostWelcome, roost_welcome, GTK_TYPE_BOX)

static void
show_remark (RoostWelcome *self, const char *remark, bool is_error)
{
  show_text (self->remark, remark);
  set_style_class (self->remark, "error", is_error);
  set_style_class (self->entry, "error", is_error);
}

static void
show_error (RoostWelcome *self, const GError *error)
{
  g_autofree char *message = wording_error (error);
  show_remark (self, message, true);
}

static void
on_found (const Pubkey *person, const GError *error, void *data)
{
  RoostWelcome *self = data;
  if (error != NULL) {
    if (reference_holds_secret (gtk_editable_get_text (self->entry)))
      gtk_editable_set_text (self->entry, "");
    show_error (self, error);
    return;
  }

  Edits *edits = roost_library_get_edits (self->library);
  g_autofree char *npub = reference_encode_npub (person);
  if (self->is_account)
    edits_set_setting (edits, "account", npub);
  else
    edits_list (edits, STATE_LIST_FOLLOWS, bytes32_to_hex (person).text, true);
}

static void
look_up (RoostWelcome *self, bool is_account)
{
  const char *text = gtk_editable_get_text (self->entry);
  self->is_account = is_account;
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  if (*text == '\0') {
    show_remark (self, _ ("First paste an npub, or an address such as name@example.com"), true);
    return;
  }
  show_remark (self, _ ("Looking up…"), false);
  person_lookup_start (&self->lookup, text);
}

static void
on_account_chosen (RoostWelcome *self)
{
  look_up (self, true);
}

static void
on_follow_chosen (RoostWelcome *self)
{
  look_up (self, false);
}

static void
on_sample_ended (const GError *error, void *data)
{
  g_clear_object (&ROOST_WELCOME (data)->sampling);
  if (error != NULL)
    show_error (data, error);
  else
    show_remark (data, NULL, false);
}

static void
on_sample_chosen (RoostWelcome *self)
{
  show_remark (self, _ ("The sample opens in a window of its own."), false);
  if (self->sampling == NULL)
    sibling_run ((const char *[]){ "roost-sample", NULL }, "sample",
                 cancel_and_renew (&self->sampling), on_sample_ended, self);
}

static void
on_text_changed (RoostWelcome *self)
{
  person_lookup_clear (&self->lookup);
  show_remark (self, NULL, false);
}

static void
leave_if_done (RoostWelcome *self)
{
  if (!roost_library_is_blank (self->library))
    open_route (self, ROUTE_NAME_HOME);
}

static void
roost_welcome_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (roost_welcome_parent_class)->map (widget);
  gtk_widget_grab_focus (GTK_WIDGET (ROOST_WELCOME (widget)->entry));
}

static void
roost_welcome_dispose (GObject *object)
{
  person_lookup_clear (&ROOST_WELCOME (object)->lookup);
  cancel_and_clear (&ROOST_WELCOME (object)->sampling);
  G_OBJECT_CLASS (roost_welcome_parent_class)->dispose (object);
}

static void
roost_welcome_class_init (RoostWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_welcome_dispose;
  widget_class->map = roost_welcome_map;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("app/welcome.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostWelcome, entry);
  gtk_widget_class_bind_template_child (widget_class, RoostWelcome, remark);
  gtk_widget_class_bind_template_callback (widget_class, on_account_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_follow_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_sample_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
}

static void
roost_welcome_init (RoostWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
roost_welcome_new (RoostLibrary *library)
{
  RoostWelcome *self = g_object_new (ROOST_TYPE_WELCOME, NULL);
  self->library = library;
  self->lookup = (PersonLookup){ on_found, self, roost_library_get_service (library), NULL };
  listen_to (library, "changed", leave_if_done, self);
  return GTK_WIDGET (self);
}
