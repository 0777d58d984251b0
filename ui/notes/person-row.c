#include "ui/notes/person-row.h"

#include "ui/media/avatar.h"
#include "ui/model/idioms.h"
#include "ui/model/route.h"
#include "ui/notes/byline.h"
#include "ui/text/prose.h"
#include "ui/widgets/widget-tools.h"

enum {
  AVATAR_SIZE = 36,
};

static void
show_about (GtkLabel *label, RoostLibrary *library, const Profile *person)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (library), NULL);
  g_autoptr (PassageWriter) writer = passage_writer_new ((PassageLimits){ 120, 1, true });
  if (snapshot != NULL && person->about != NULL)
    prose_append (writer, snapshot, text_of (person->about), NULL);

  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  gtk_widget_set_visible (GTK_WIDGET (label), passages->len > 0);
  if (passages->len > 0) {
    /* Its words without its links, as the whole row is one. */
    gtk_label_set_markup (label, ((Passage *) passages->pdata[0])->markup->str);
    g_autofree char *words = g_strdup (gtk_label_get_text (label));
    gtk_label_set_text (label, words);
  }
}

GtkWidget *
person_row_new (RoostLibrary *library, const Profile *person, const SearchTerms *terms)
{
  g_type_ensure (ROOST_TYPE_AVATAR);
  g_type_ensure (ROOST_TYPE_BYLINE);
  g_autoptr (GtkBuilder) parts = gtk_builder_new_from_resource (RESOURCE ("notes/person-row.ui"));
  roost_avatar_show (ROOST_AVATAR (gtk_builder_get_object (parts, "avatar")), library, person,
                     AVATAR_SIZE);
  roost_byline_show (ROOST_BYLINE (gtk_builder_get_object (parts, "byline")), library, person,
                     terms);
  show_about (GTK_LABEL (gtk_builder_get_object (parts, "about")), library, person);
  gtk_widget_set_visible (GTK_WIDGET (gtk_builder_get_object (parts, "followed")),
                          viewer_follows (roost_library_get_viewer (library), &person->pubkey));

  g_autofree char *route = route_to_person (&person->pubkey);
  GtkWidget *row =
      g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", gtk_builder_get_object (parts, "content"),
                    "action-target", g_variant_new_string (route), "action-name", "win.open", NULL);
  set_accessible_name (row, person->label);
  return row;
}
