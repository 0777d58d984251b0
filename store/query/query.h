/* Running filters against the store: results in NIP-01 order, one at a time, never held whole.
 *
 * A query may be given another snapshot at any call, and goes on from where it was. It never yields
 * an event that arrived after its first snapshot, so a subscription's live part starts exactly at
 * that snapshot's last_arrival. One thread at a time. */
#pragma once

#include <gio/gio.h>

#include "store/filter/filter.h"
#include "store/store.h"

typedef struct Query Query;

typedef enum {
  QUERY_FOUND,
  QUERY_PAUSED, /* about 0.2 ms went by without a match: call again, now or later */
  QUERY_DONE,
  QUERY_FAILED,
} QueryStatus;

/* The union of @filters, each with its own limit and each event once. Takes references. */
Query *query_new (Filter *const *filters, size_t count);
void query_free (Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Query, query_free)

/* Before the first result: begin with what comes after @position. */
void query_start_after (Query *query, const EventPosition *position);

/* Before the first result: leave out the events that @accept refuses. They use up no limit. It may
 * be asked about an event more than once. */
typedef bool (*QueryAcceptFunc) (const Event *event, void *data);
void query_set_accept (Query *query, QueryAcceptFunc accept, void *data);

/* Sets @out on QUERY_FOUND, and @error on QUERY_FAILED. */
QueryStatus query_next (Query *query, Snapshot *snapshot, const Event **out, GError **error);

/* Before the first result: sets @out to the number of results, if the store's totals tell it. They
 * do for one filter with no condition but kinds and a limit. Otherwise count by query_next(). */
bool query_count_at_once (const Query *query, Snapshot *snapshot, uint64_t *out);

/* Calls @func for each result until it returns false or the query is done. */
bool query_foreach (Query *query, Snapshot *snapshot, EventFunc func, void *data, GError **error);

/* The same for one filter, from its start. */
bool query_run (Filter *filter, Snapshot *snapshot, EventFunc func, void *data, GError **error);

/* query_foreach() that can be cancelled. @cancellable may be NULL. */
bool query_foreach_cancellable (Query *query, Snapshot *snapshot, GCancellable *cancellable,
                                EventFunc func, void *data, GError **error);

/* The same for results of any number, with a new snapshot for every few thousand. */
bool query_scan (Query *query, Store *store, GCancellable *cancellable, EventFunc func, void *data,
                 GError **error);

/* Appends a few lines for people: the indexes that each filter has used, and how much it read. */
void query_explain (const Query *query, GString *out);
