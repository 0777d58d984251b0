/* What the store's tests share. */
#pragma once

#include "store/upkeep/chore.h"
#include "tests/support/support.h"

/* Adds @event to @list, and returns it. */
const Event *keep (GPtrArray *list, Event *event);

/* Adds an event that the test has signed itself. */
StoreOutcome add_from (StoreWriter *writer, const Event *event, Provenance from);

/* The contents of the results, in order and with a space between each two. @filters is a printf
 * format for one or more filters, as inside a JSON list; ' may stand for ". */
char *find_contents (Store *store, const char *filters, ...) G_GNUC_PRINTF (2, 3);

#define assert_finds(store, expected, ...)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *found = find_contents (store, __VA_ARGS__);                                   \
    g_assert_cmpstr (found, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

bool holds (Store *store, const Event *event);
StoreStats stats_of (Store *store);

/* `roost check` finds nothing. */
void assert_sound (Store *store);

/* Runs a chore, which must succeed, and returns its result. Takes @chore. */
json_t *run_chore (StoreWriter *writer, State *state, Chore *chore);

/* "compact" or "reindex". */
void rebuild (StoreWriter *writer, const char *command);

/* The path of a file of the current generation. */
char *generation_file (const char *directory, const char *name);
