/* User state: strings by namespace and key, in an LMDB environment of their own, since unlike the
 * indexes they cannot be rebuilt (docs/state.md).
 *
 * Any process may write, under LMDB's lock. A process opens each folder's state once and shares it
 * between its threads. Reading never waits; a commit waits for the disk, a few milliseconds, so a
 * main loop leaves it to a worker. Namespaces that begin with "roost." are Roost's own. */
#pragma once

#include "store/event/event.h"

#define STATE_OWN_PREFIX "roost."
#define STATE_NEVER_EXPIRES 0

enum {
  STATE_MAX_NAMESPACE_BYTES = 128,
  STATE_MAX_KEY_BYTES = 64 << 10,
  STATE_MAX_VALUE_BYTES = 16 << 20,
  STATE_ORDERED_BYTES = 256, /* how much of a key decides its place */
};

typedef struct State State;

/* Sees one version of the state, and its own changes. Keep it briefly, and on one thread. */
typedef struct StateTxn StateTxn;

/* Its texts last until the transaction next changes something or ends, and have no NUL after them.
 * The value may be any bytes. */
typedef struct {
  Text key;
  Text value;         /* data is NULL if there is no such entry */
  int64_t expires_at; /* gone from this second on */
} StateEntry;

/* The state of the store in @directory. Nothing is created before the first write. */
State *state_open (const char *directory, GError **error);
State *state_ref (State *state);
void state_unref (State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (State, state_unref)

/* For tests: the time against which expiry is checked. */
void state_set_time (State *state, int64_t now);

/* Writes a consistent copy, which state_open (@directory) opens. There must be none there yet. */
bool state_copy (State *state, const char *directory, GError **error);

/* One read or write in a transaction of its own. @out is set to a new string, or NULL if there is
 * none. A NULL @value deletes. */
bool state_get (State *state, const char *space, const char *key, char **out, GError **error);
bool state_set (State *state, const char *space, const char *key, const char *value,
                GError **error);

/* A number that changes with every announced commit; 0 before the first. Under a microsecond. */
bool state_get_revision (State *state, uint64_t *out, GError **error);

StateTxn *state_begin_read (State *state, GError **error);

/* Waits for any other writer. A thread holds one of these at most. */
StateTxn *state_begin_write (State *state, GError **error);

/* Puts all changes on disk, or none. Afterwards @txn can only be freed. */
bool state_txn_commit (StateTxn *txn, GError **error);

/* Undoes what was not committed. */
void state_txn_free (StateTxn *txn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StateTxn, state_txn_free)

/* Says that @txn changes what the user sees: its commit raises the revision and touches
 * WATCH_STATE. Other commits wake nobody. */
void state_txn_announce (StateTxn *txn);

int64_t state_txn_get_time (const StateTxn *txn);

bool state_txn_get (StateTxn *txn, const char *space, const char *key, StateEntry *out,
                    GError **error);

/* @value must not point into the state. */
bool state_txn_set (StateTxn *txn, const char *space, const char *key, Text value,
                    int64_t expires_at, GError **error);

/* It is no error if there is no such entry. */
bool state_txn_delete (StateTxn *txn, const char *space, const char *key, GError **error);

/* Deletes every entry of @space. */
bool state_txn_clear (StateTxn *txn, const char *space, GError **error);

/* Returns false to stop. It may read through the transaction, but not write. */
typedef bool (*StateEntryFunc) (const StateEntry *entry, void *data);

/* Calls @func for the entries of @space from the key @from on; "" is the start. The order is that
 * of the keys' first STATE_ORDERED_BYTES, and beyond those arbitrary but fixed. */
bool state_txn_foreach (StateTxn *txn, const char *space, const char *from, StateEntryFunc func,
                        void *data, GError **error);

/* The names (char *) of the namespaces that hold anything, in order. */
GPtrArray *state_txn_list_namespaces (StateTxn *txn, GError **error);
