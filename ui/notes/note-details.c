#include "ui/notes/note-details.h"

#include <glib/gi18n.h>

#include "store/event/event-json.h"
#include "store/state/relay-numbers.h"
#include "store/views/note.h"
#include "ui/widgets/facts-window.h"
#include "ui/widgets/widget-tools.h"

static char *
indented_json (const Event *event, GError **error)
{
  g_autoptr (GString) compact = g_string_new (NULL);
  event_append_json (event, compact);
  g_autoptr (json_t) json = json_parse ((Text){ compact->str, compact->len }, error);
  return json != NULL ? json_dumps (json, JSON_INDENT (2)) : NULL;
}

bool
note_details_show (GtkWidget *origin, RoostLibrary *library, const Pointer *pointer, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (library), error);
  const Event *event;
  if (snapshot == NULL || !note_find (snapshot, pointer, &event, error))
    return false;
  if (event == NULL)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND, "%s", _ ("This note is not in the store"));

  g_autoptr (GArray) relays = snapshot_list_relays (snapshot, event, error);
  g_autofree char *json = relays != NULL ? indented_json (event, error) : NULL;
  if (json == NULL)
    return false;

  RoostFactsWindow *window = roost_facts_window_new (origin, _ ("Note Details"));
  roost_facts_window_add_group (window, _ ("Came From"), NULL);
  for (guint i = 0; i < relays->len; i++) {
    g_autofree char *url = NULL;
    relay_number_get_url (roost_library_get_state (library), g_array_index (relays, uint32_t, i),
                          &url, NULL);
    roost_facts_window_add_fact (window, url != NULL ? url : _ ("An unknown relay"), NULL);
  }
  if (relays->len == 0)
    roost_facts_window_add_fact (window, _ ("An import, or a program on this computer"), NULL);
  roost_facts_window_add_group (window, _ ("Raw JSON"), NULL);
  roost_facts_window_add_code (window, json);
  present_dialog (window);
  return true;
}
