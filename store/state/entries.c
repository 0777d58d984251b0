/* An entry's LMDB key is 'v', the namespace, a NUL and the key; a long key is cut short and
 * followed by its SHA-256. Its value is an EntryHead, the whole key if that was cut, and the user's
 * bytes. An entry that expires also has the key 'x', the big-endian time and the entry's LMDB key.
 */
#include "store/state/state-private.h"

#include "store/verify/sha256.h"

enum {
  EXPIRY_PREFIX_BYTES = 1 + sizeof (uint64_t),
  EXPIRED_PER_WRITE = 256,
};

typedef struct {
  uint8_t bytes[EXPIRY_PREFIX_BYTES + 1 + STATE_MAX_NAMESPACE_BYTES + 1 + STATE_ORDERED_BYTES +
                sizeof (Bytes32)];
  size_t size;
} StoredKey;

typedef struct {
  int64_t expires_at;
  uint64_t long_key_length;
} EntryHead;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MDB_cursor, mdb_cursor_close)

static void
key_append (StoredKey *key, const void *bytes, size_t size)
{
  memcpy (key->bytes + key->size, bytes, size);
  key->size += size;
}

static MDB_val
key_value (const StoredKey *key)
{
  return (MDB_val){ key->size, (void *) key->bytes };
}

static bool
make_key (const char *space, const char *key, StoredKey *out, GError **error)
{
  size_t space_length = strlen (space), length = strlen (key);
  if (space_length == 0)
    return roost_fail (error, ROOST_ERROR_INVALID, "the namespace is empty");
  if (space_length > STATE_MAX_NAMESPACE_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a namespace has at most %d bytes",
                       STATE_MAX_NAMESPACE_BYTES);
  if (length > STATE_MAX_KEY_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a key has at most %d bytes", STATE_MAX_KEY_BYTES);

  out->bytes[0] = STATE_KEY_ENTRY;
  out->size = 1;
  key_append (out, space, space_length + 1);
  key_append (out, key, MIN (length, STATE_ORDERED_BYTES));
  if (length > STATE_ORDERED_BYTES) {
    Bytes32 digest = sha256 (key, length);
    key_append (out, &digest, sizeof digest);
  }
  return true;
}

static StoredKey
make_expiry_key (int64_t expires_at, const StoredKey *entry)
{
  StoredKey key = { .bytes = { STATE_KEY_EXPIRY }, .size = 1 };
  uint64_t time = GUINT64_TO_BE ((uint64_t) expires_at);
  key_append (&key, &time, sizeof time);
  key_append (&key, entry->bytes, entry->size);
  return key;
}

static bool
decode_entry (MDB_val key, MDB_val value, StateEntry *out, GError **error)
{
  EntryHead head;
  const char *space_end = memchr (key.mv_data, '\0', key.mv_size);
  if (space_end == NULL || value.mv_size < sizeof head)
    return state_fail_damaged (error);
  memcpy (&head, value.mv_data, sizeof head);
  Text rest = { (const char *) value.mv_data + sizeof head, value.mv_size - sizeof head };
  if (head.long_key_length > rest.length)
    return state_fail_damaged (error);

  const char *key_end = (const char *) key.mv_data + key.mv_size;
  out->key = head.long_key_length > 0 ? (Text){ rest.data, head.long_key_length }
                                      : (Text){ space_end + 1, (size_t) (key_end - space_end - 1) };
  out->value = (Text){ rest.data + head.long_key_length, rest.length - head.long_key_length };
  out->expires_at = head.expires_at;
  return true;
}

static bool
is_expired (const StateTxn *txn, const StateEntry *entry)
{
  return entry->expires_at != STATE_NEVER_EXPIRES && entry->expires_at <= txn->now;
}

/* Expired or not. The key of @out may point into @key. */
static bool
find (StateTxn *txn, const StoredKey *key, StateEntry *out, GError **error)
{
  *out = (StateEntry){ 0 };
  MDB_val name = key_value (key), value;
  int result = txn->lmdb != NULL ? mdb_get (txn->lmdb, txn->table, &name, &value) : MDB_NOTFOUND;
  return result == MDB_NOTFOUND ||
         (state_check (result, error) && decode_entry (name, value, out, error));
}

static bool
delete_key (StateTxn *txn, const StoredKey *key, GError **error)
{
  MDB_val name = key_value (key);
  int result = mdb_del (txn->lmdb, txn->table, &name, NULL);
  return result == MDB_NOTFOUND || state_check (result, error);
}

static bool
forget_expiry (StateTxn *txn, const StoredKey *key, GError **error)
{
  StateEntry old;
  if (!find (txn, key, &old, error))
    return false;
  if (old.expires_at == STATE_NEVER_EXPIRES)
    return true;
  StoredKey expiry = make_expiry_key (old.expires_at, key);
  return delete_key (txn, &expiry, error);
}

bool
state_txn_get (StateTxn *txn, const char *space, const char *key, StateEntry *out, GError **error)
{
  StoredKey stored;
  if (!make_key (space, key, &stored, error) || !find (txn, &stored, out, error))
    return false;
  if (is_expired (txn, out))
    *out = (StateEntry){ 0 };
  out->key = text_of (key);
  return true;
}

bool
state_txn_set (StateTxn *txn, const char *space, const char *key, Text value, int64_t expires_at,
               GError **error)
{
  if (value.length > STATE_MAX_VALUE_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a value has at most %d bytes",
                       STATE_MAX_VALUE_BYTES);
  StoredKey stored;
  if (!make_key (space, key, &stored, error) || !forget_expiry (txn, &stored, error))
    return false;

  size_t key_length = strlen (key);
  EntryHead head = { expires_at, key_length > STATE_ORDERED_BYTES ? key_length : 0 };
  MDB_val name = key_value (&stored);
  MDB_val room = { sizeof head + head.long_key_length + value.length, NULL };
  if (!state_check (mdb_put (txn->lmdb, txn->table, &name, &room, MDB_RESERVE), error))
    return false;
  char *rest = mempcpy (mempcpy (room.mv_data, &head, sizeof head), key, head.long_key_length);
  if (value.length > 0)
    memcpy (rest, value.data, value.length);
  if (expires_at == STATE_NEVER_EXPIRES)
    return true;

  StoredKey expiry = make_expiry_key (expires_at, &stored);
  MDB_val expiry_name = key_value (&expiry), nothing = { 0, &nothing };
  return state_check (mdb_put (txn->lmdb, txn->table, &expiry_name, &nothing, 0), error);
}

bool
state_txn_delete (StateTxn *txn, const char *space, const char *key, GError **error)
{
  StoredKey stored;
  return make_key (space, key, &stored, error) && forget_expiry (txn, &stored, error) &&
         delete_key (txn, &stored, error);
}

static bool
shares_prefix (MDB_val key, const StoredKey *other, size_t size)
{
  return key.mv_size >= size && memcmp (key.mv_data, other->bytes, size) == 0;
}

/* Sets @out to the first key from @from on, or its size to 0 unless that shares @shared bytes. */
static bool
seek (StateTxn *txn, const StoredKey *from, size_t shared, StoredKey *out, GError **error)
{
  out->size = 0;
  if (txn->lmdb == NULL)
    return true;

  g_autoptr (MDB_cursor) cursor = NULL;
  MDB_val key = key_value (from), value;
  int result = mdb_cursor_open (txn->lmdb, txn->table, &cursor);
  if (result == MDB_SUCCESS)
    result = mdb_cursor_get (cursor, &key, &value, MDB_SET_RANGE);
  if (result != MDB_SUCCESS)
    return result == MDB_NOTFOUND || state_check (result, error);
  if (key.mv_size > sizeof out->bytes)
    return state_fail_damaged (error);
  if (shares_prefix (key, from, shared))
    key_append (out, key.mv_data, key.mv_size);
  return true;
}

bool
state_txn_clear (StateTxn *txn, const char *space, GError **error)
{
  StoredKey start, key;
  if (!make_key (space, "", &start, error))
    return false;
  while (seek (txn, &start, start.size, &key, error)) {
    if (key.size == 0)
      return true;
    if (!forget_expiry (txn, &key, error) || !delete_key (txn, &key, error))
      break;
  }
  return false;
}

bool
state_txn_drop_expired (StateTxn *txn, GError **error)
{
  const StoredKey start = { .bytes = { STATE_KEY_EXPIRY }, .size = 1 }, none = { .size = 0 };
  StoredKey due = make_expiry_key (txn->now, &none);
  for (int i = 0; i < EXPIRED_PER_WRITE; i++) {
    StoredKey expiry, entry = none;
    if (!seek (txn, &start, start.size, &expiry, error))
      return false;
    if (expiry.size <= due.size || memcmp (expiry.bytes, due.bytes, due.size) > 0)
      break;
    key_append (&entry, expiry.bytes + due.size, expiry.size - due.size);
    if (!delete_key (txn, &entry, error) || !delete_key (txn, &expiry, error))
      return false;
  }
  return true;
}

bool
state_txn_foreach (StateTxn *txn, const char *space, const char *from, StateEntryFunc func,
                   void *data, GError **error)
{
  StoredKey start;
  if (!make_key (space, from, &start, error))
    return false;
  if (txn->lmdb == NULL)
    return true;

  g_autoptr (MDB_cursor) cursor = NULL;
  if (!state_check (mdb_cursor_open (txn->lmdb, txn->table, &cursor), error))
    return false;
  size_t shared = 1 + strlen (space) + 1;
  MDB_val key = key_value (&start), value;
  int result = mdb_cursor_get (cursor, &key, &value, MDB_SET_RANGE);
  for (; result == MDB_SUCCESS && shares_prefix (key, &start, shared);
       result = mdb_cursor_get (cursor, &key, &value, MDB_NEXT)) {
    StateEntry entry;
    if (!decode_entry (key, value, &entry, error))
      return false;
    if (!is_expired (txn, &entry) && !func (&entry, data))
      break;
  }
  return result == MDB_NOTFOUND || state_check (result, error);
}

static bool
note_any (const StateEntry *entry G_GNUC_UNUSED, void *any)
{
  *(bool *) any = true;
  return false;
}

GPtrArray *
state_txn_list_namespaces (StateTxn *txn, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  StoredKey from = { .bytes = { STATE_KEY_ENTRY }, .size = 1 }, key;
  while (seek (txn, &from, 1, &key, error)) {
    if (key.size == 0)
      return g_steal_pointer (&names);

    g_autofree char *space = g_strndup ((const char *) key.bytes + 1, key.size - 1);
    bool any = false;
    if (!make_key (space, "", &from, error) ||
        !state_txn_foreach (txn, space, "", note_any, &any, error))
      break;
    from.bytes[from.size - 1] = 1; /* just past this namespace's keys */
    if (any)
      g_ptr_array_add (names, g_steal_pointer (&space));
  }
  return NULL;
}

bool
state_get (State *state, const char *space, const char *key, char **out, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  StateEntry entry;
  if (txn == NULL || !state_txn_get (txn, space, key, &entry, error))
    return false;
  *out = g_strndup (entry.value.data, entry.value.length);
  return true;
}

bool
state_set (State *state, const char *space, const char *key, const char *value, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  return txn != NULL &&
         (value != NULL
              ? state_txn_set (txn, space, key, text_of (value), STATE_NEVER_EXPIRES, error)
              : state_txn_delete (txn, space, key, error)) &&
         state_txn_commit (txn, error);
}
