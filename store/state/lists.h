/* Who the user is, and whom and what they follow, mute and bookmark on this machine alone. Every
 * change here is announced (state_txn_announce()); one that changes nothing writes nothing. */
#pragma once

#include "store/state/state.h"

typedef enum {
  /* Public keys, in hex. */
  STATE_LIST_ACCOUNTS,         /* every account ever published below */
  STATE_LIST_SETTINGS_FOLLOWS, /* as last published below */
  STATE_LIST_FOLLOWS,
  STATE_LIST_MUTED_PEOPLE,

  STATE_LIST_MUTED_THREADS,  /* event ids, in hex */
  STATE_LIST_MUTED_HASHTAGS, /* kept in lower case and without the '#' */
  STATE_LIST_MUTED_WORDS,    /* words or phrases, kept in lower case */
  STATE_LIST_BOOKMARKS,      /* an event id in hex, or an address as "kind:pubkey:d" */
} StateList;

/* Adds @items (NULL-terminated) if @present, or else removes them, in one transaction. @changed,
 * which may be NULL, is set to how many made a difference. An item of the wrong form is refused. */
bool state_list_change (State *state, StateList list, const char *const *items, bool present,
                        size_t *changed, GError **error);

/* The same for one item. */
bool state_list_add (State *state, StateList list, const char *item, GError **error);
bool state_list_remove (State *state, StateList list, const char *item, GError **error);

bool state_list_contains (State *state, StateList list, const char *item, bool *out,
                          GError **error);

/* The items (char *), in order of their bytes. */
GPtrArray *state_list_get (State *state, StateList list, GError **error);

/* The items that are keys or ids, as sorted Bytes32. */
GArray *state_list_get_keys (State *state, StateList list, GError **error);

/* Makes known the account (NULL for none) and the follows of the settings now in force, so that
 * readers of the store need no settings. */
bool state_publish_settings (State *state, const Pubkey *account, const Pubkey *follows,
                             size_t follow_count, GError **error);

/* Sets @found, and if so @out. */
bool state_get_account (State *state, Pubkey *out, bool *found, GError **error);
