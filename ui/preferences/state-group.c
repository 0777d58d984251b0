#include "ui/preferences/state-group.h"

#include "ui/model/idioms.h"
#include "ui/model/person-lookup.h"
#include "ui/text/prose.h"

#define BINDING_KEY "roost-list"

enum {
  MAX_ROWS = 200, /* a list box builds every row; `roost` handles lists of any length */
  LABEL_CHARACTERS = 80,
};

typedef struct {
  RoostLibrary *library;
  StateList list;
  const char *button;
  PersonLookup lookup;
} Binding;

static bool
holds_people (StateList list)
{
  return list == STATE_LIST_FOLLOWS || list == STATE_LIST_MUTED_PEOPLE;
}

static char *
label_of (Snapshot *snapshot, StateList list, const char *item)
{
  Bytes32 key;
  const Event *root = NULL;
  bool is_key = snapshot != NULL && bytes32_from_hex (item, strlen (item), &key);
  if (is_key && holds_people (list))
    return prose_name (snapshot, &key);
  if (is_key && list == STATE_LIST_MUTED_THREADS)
    snapshot_find (snapshot, &key, &root, NULL);
  return passage_plain_line (root != NULL ? event_content (root) : text_of (item),
                             LABEL_CHARACTERS);
}

static void
show_items (RoostListGroup *group)
{
  const Binding *binding = g_object_get_data (G_OBJECT (group), BINDING_KEY);
  g_autoptr (GPtrArray) stored =
      state_list_get (roost_library_get_state (binding->library), binding->list, NULL);
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (binding->library), NULL);
  g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; stored != NULL && i < MIN (stored->len, MAX_ROWS); i++) {
    g_ptr_array_add (items, stored->pdata[i]);
    g_ptr_array_add (labels, label_of (snapshot, binding->list, stored->pdata[i]));
  }
  roost_list_group_show (group, (const char **) items->pdata, (const char **) labels->pdata,
                         binding->button);
}

static void
on_person_found (const Pubkey *person, const GError *error, void *data)
{
  const Binding *binding = data;
  if (error != NULL)
    roost_library_report (binding->library, error);
  else
    edits_list (roost_library_get_edits (binding->library), binding->list,
                bytes32_to_hex (person).text, true);
}

static void
on_added (Binding *binding, const char *text)
{
  if (holds_people (binding->list))
    person_lookup_start (&binding->lookup, text);
  else
    edits_list (roost_library_get_edits (binding->library), binding->list, text, true);
}

static void
on_chosen (const Binding *binding, const char *item)
{
  edits_list (roost_library_get_edits (binding->library), binding->list, item, false);
}

static void
binding_free (void *binding)
{
  person_lookup_clear (&((Binding *) binding)->lookup);
  g_free (binding);
}

void
state_group_bind (RoostLibrary *library, StateList list, RoostListGroup *group, const char *button)
{
  Binding *binding = g_new (Binding, 1);
  *binding = (Binding){
    library, list, button, { on_person_found, binding, roost_library_get_service (library), NULL }
  };
  g_object_set_data_full (G_OBJECT (group), BINDING_KEY, binding, binding_free);
  g_signal_connect_swapped (group, "added", G_CALLBACK (on_added), binding);
  g_signal_connect_swapped (group, "chosen", G_CALLBACK (on_chosen), binding);
  listen_to (library, "changed", show_items, group);
  show_items (group);
}
