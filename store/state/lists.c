#include "store/state/lists.h"

#include "store/event/address.h"
#include "store/event/reference.h"
#include "store/filter/filter.h"

#define SETTINGS_SPACE STATE_OWN_PREFIX "settings"
#define ACCOUNT_KEY "account"

/* Each item is a key, with an empty value. */
static const char *const spaces[] = {
  [STATE_LIST_ACCOUNTS] = STATE_OWN_PREFIX "accounts",
  [STATE_LIST_SETTINGS_FOLLOWS] = STATE_OWN_PREFIX "settings.follows",
  [STATE_LIST_FOLLOWS] = STATE_OWN_PREFIX "follows",
  [STATE_LIST_MUTED_PEOPLE] = STATE_OWN_PREFIX "muted.people",
  [STATE_LIST_MUTED_THREADS] = STATE_OWN_PREFIX "muted.threads",
  [STATE_LIST_MUTED_HASHTAGS] = STATE_OWN_PREFIX "muted.hashtags",
  [STATE_LIST_MUTED_WORDS] = STATE_OWN_PREFIX "muted.words",
  [STATE_LIST_BOOKMARKS] = STATE_OWN_PREFIX "bookmarks",
};

static char *
normalise_words (const char *item, GError **error)
{
  if (!g_utf8_validate (item, -1, NULL)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the text to mute is not valid UTF-8");
    return NULL;
  }
  if (reference_holds_secret (item)) {
    roost_set_error (error, ROOST_ERROR_DENIED, "that is a secret key, which Roost never stores");
    return NULL;
  }
  g_autofree char *words = g_strstrip (g_utf8_strdown (item, -1));
  if (*words == '\0') {
    roost_set_error (error, ROOST_ERROR_INVALID, "the text to mute is empty");
    return NULL;
  }
  return g_steal_pointer (&words);
}

/* @item as @list keeps it. */
static char *
normalise (StateList list, const char *item, GError **error)
{
  if (list == STATE_LIST_MUTED_HASHTAGS || list == STATE_LIST_MUTED_WORDS)
    return normalise_words (item + (list == STATE_LIST_MUTED_HASHTAGS && *item == '#'), error);

  Bytes32 key;
  Address address;
  if (bytes32_from_hex (item, strlen (item), &key) ||
      (list == STATE_LIST_BOOKMARKS && address_parse (text_of (item), &address)))
    return g_strdup (item);
  roost_set_error (error, ROOST_ERROR_INVALID, "expected 64 lower-case hex digits%s",
                   list == STATE_LIST_BOOKMARKS ? " or kind:pubkey:d" : "");
  return NULL;
}

static bool
change_item (StateTxn *txn, StateList list, const char *item, bool present, size_t *changed,
             GError **error)
{
  g_autofree char *key = normalise (list, item, error);
  StateEntry entry;
  if (key == NULL || !state_txn_get (txn, spaces[list], key, &entry, error))
    return false;
  if ((entry.value.data != NULL) == present)
    return true;

  ++*changed;
  state_txn_announce (txn);
  return present ? state_txn_set (txn, spaces[list], key, text_of (""), STATE_NEVER_EXPIRES, error)
                 : state_txn_delete (txn, spaces[list], key, error);
}

bool
state_list_change (State *state, StateList list, const char *const *items, bool present,
                   size_t *changed, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  if (txn == NULL)
    return false;
  size_t count = 0;
  for (; *items != NULL; items++)
    if (!change_item (txn, list, *items, present, &count, error))
      return false;
  if (changed != NULL)
    *changed = count;
  return state_txn_commit (txn, error);
}

bool
state_list_add (State *state, StateList list, const char *item, GError **error)
{
  return state_list_change (state, list, (const char *[]){ item, NULL }, true, NULL, error);
}

bool
state_list_remove (State *state, StateList list, const char *item, GError **error)
{
  return state_list_change (state, list, (const char *[]){ item, NULL }, false, NULL, error);
}

bool
state_list_contains (State *state, StateList list, const char *item, bool *out, GError **error)
{
  g_autofree char *key = normalise (list, item, error);
  g_autofree char *value = NULL;
  if (key == NULL || !state_get (state, spaces[list], key, &value, error))
    return false;
  *out = value != NULL;
  return true;
}

static bool
read_list (State *state, StateList list, StateEntryFunc collect, void *items, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  return txn != NULL && state_txn_foreach (txn, spaces[list], "", collect, items, error);
}

static bool
collect_string (const StateEntry *entry, void *items)
{
  g_ptr_array_add (items, g_strndup (entry->key.data, entry->key.length));
  return true;
}

static bool
collect_key (const StateEntry *entry, void *keys)
{
  Bytes32 key;
  if (bytes32_from_hex (entry->key.data, entry->key.length, &key))
    g_array_append_val (keys, key);
  return true;
}

GPtrArray *
state_list_get (State *state, StateList list, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (0, g_free, true);
  return read_list (state, list, collect_string, items, error) ? g_steal_pointer (&items) : NULL;
}

GArray *
state_list_get_keys (State *state, StateList list, GError **error)
{
  g_autoptr (GArray) keys = g_array_new (false, false, sizeof (Bytes32));
  return read_list (state, list, collect_key, keys, error) ? g_steal_pointer (&keys) : NULL;
}

static bool
put_account (StateTxn *txn, const Pubkey *account, GError **error)
{
  StateEntry old;
  if (!state_txn_get (txn, SETTINGS_SPACE, ACCOUNT_KEY, &old, error))
    return false;
  Pubkey old_account;
  bool had_one = bytes32_from_hex (old.value.data, old.value.length, &old_account);
  if (account != NULL ? had_one && bytes32_equal (account, &old_account) : !had_one)
    return true;

  state_txn_announce (txn);
  if (account == NULL)
    return state_txn_delete (txn, SETTINGS_SPACE, ACCOUNT_KEY, error);
  Hex32 hex = bytes32_to_hex (account);
  size_t changed = 0;
  return change_item (txn, STATE_LIST_ACCOUNTS, hex.text, true, &changed, error) &&
         state_txn_set (txn, SETTINGS_SPACE, ACCOUNT_KEY, text_of (hex.text), STATE_NEVER_EXPIRES,
                        error);
}

static bool
put_settings_follows (StateTxn *txn, const KeySet *follows, GError **error)
{
  const StateList list = STATE_LIST_SETTINGS_FOLLOWS;
  g_autoptr (GArray) old = g_array_new (false, false, sizeof (Pubkey));
  if (!state_txn_foreach (txn, spaces[list], "", collect_key, old, error))
    return false;

  size_t changed = 0;
  for (unsigned i = 0; i < old->len; i++) {
    const Pubkey *key = &g_array_index (old, Pubkey, i);
    if (!key_set_contains (follows, key) &&
        !change_item (txn, list, bytes32_to_hex (key).text, false, &changed, error))
      return false;
  }
  for (size_t i = 0; i < follows->count; i++)
    if (!change_item (txn, list, bytes32_to_hex (&follows->items[i]).text, true, &changed, error))
      return false;
  return true;
}

bool
state_publish_settings (State *state, const Pubkey *account, const Pubkey *follows,
                        size_t follow_count, GError **error)
{
  g_autoptr (KeySet) set = key_set_new (follows, follow_count);
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  return txn != NULL && put_account (txn, account, error) &&
         put_settings_follows (txn, set, error) && state_txn_commit (txn, error);
}

bool
state_get_account (State *state, Pubkey *out, bool *found, GError **error)
{
  g_autofree char *hex = NULL;
  if (!state_get (state, SETTINGS_SPACE, ACCOUNT_KEY, &hex, error))
    return false;
  *found = hex != NULL && bytes32_from_hex (hex, strlen (hex), out);
  return true;
}
