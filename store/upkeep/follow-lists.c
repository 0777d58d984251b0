#include "store/upkeep/follow-lists.h"

#include <inttypes.h>

#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/snapshot.h"
#include "store/state/lists.h"

static char *
space_of (const Pubkey *account)
{
  return g_strconcat (STATE_OWN_PREFIX "follow-lists.", bytes32_to_hex (account).text, NULL);
}

/* Keys sort newest first. */
static char *
key_of (const Event *list)
{
  return g_strdup_printf ("%019" PRId64 ":%s", INT64_MAX - list->created_at,
                          bytes32_to_hex (&list->id).text);
}

static bool
collect_key (const StateEntry *entry, void *keys)
{
  g_ptr_array_add (keys, g_strndup (entry->key.data, entry->key.length));
  return true;
}

static bool
save (State *state, const Event *list, GError **error)
{
  g_autofree char *space = space_of (&list->pubkey);
  g_autofree char *key = key_of (list);
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (list, json);

  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  if (txn == NULL || !state_txn_foreach (txn, space, "", collect_key, keys, error))
    return false;

  /* Relays that lag send the same old lists on every visit, which must not cost a sync each. */
  bool is_full = keys->len >= FOLLOW_LISTS_KEPT;
  if (g_ptr_array_find_with_equal_func (keys, key, g_str_equal, NULL) ||
      (is_full && strcmp (key, keys->pdata[keys->len - 1]) > 0))
    return true;

  return (!is_full || state_txn_delete (txn, space, keys->pdata[keys->len - 1], error)) &&
         state_txn_set (txn, space, key, (Text){ json->str, json->len }, STATE_NEVER_EXPIRES,
                        error) &&
         state_txn_commit (txn, error);
}

static bool
find_current (Snapshot *snapshot, const Pubkey *account, const Event **out, GError **error)
{
  return snapshot_find_address (snapshot, KIND_FOLLOW_LIST, account, (Text){ 0 }, out, error);
}

/* The list that is being replaced may date from before its author was an account. */
static bool
save_with_current (Store *store, State *state, const Event *list, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  const Event *current;
  return snapshot != NULL && find_current (snapshot, &list->pubkey, &current, error) &&
         (current == NULL || save (state, current, error)) && save (state, list, error);
}

static void
on_event (Store *store, const Event *event, StoreOutcome outcome, void *state)
{
  if (event->kind != KIND_FOLLOW_LIST || (outcome != STORE_ADDED && outcome != STORE_SUPERSEDED))
    return;

  g_autoptr (GError) error = NULL;
  bool is_account;
  if (!state_list_contains (state, STATE_LIST_ACCOUNTS, bytes32_to_hex (&event->pubkey).text,
                            &is_account, &error) ||
      (is_account && !save_with_current (store, state, event, &error)))
    g_message ("cannot keep a copy of a follow list: %s", error->message);
}

void
follow_lists_keep (StoreWriter *writer, State *state)
{
  store_writer_set_observer (writer, on_event, state);
}

typedef struct {
  Snapshot *snapshot;
  const Event *current;
  GPtrArray *lists;
} Listing;

static bool
collect_list (const StateEntry *entry, void *data)
{
  Listing *listing = data;
  g_autoptr (Event) list = event_parse (entry->value, NULL);
  Fact hider;
  if (list != NULL &&
      (listing->current == NULL || !bytes32_equal (&list->id, &listing->current->id)) &&
      (!rules_hide (list, snapshot_get_facts (listing->snapshot), &hider) ||
       hider.subject.type == FACT_VERSION))
    g_ptr_array_add (listing->lists, g_steal_pointer (&list));
  return listing->lists->len < FOLLOW_LISTS_KEPT;
}

GPtrArray *
follow_lists_get (State *state, Snapshot *snapshot, const Pubkey *account, GError **error)
{
  g_autoptr (GPtrArray) lists = event_list_new ();
  Listing listing = { snapshot, NULL, lists };
  if (!find_current (snapshot, account, &listing.current, error))
    return NULL;
  if (listing.current != NULL)
    g_ptr_array_add (lists, event_copy (listing.current));

  g_autofree char *space = space_of (account);
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  return txn != NULL && state_txn_foreach (txn, space, "", collect_list, &listing, error) &&
                 snapshot_check (snapshot, error)
             ? g_steal_pointer (&lists)
             : NULL;
}
