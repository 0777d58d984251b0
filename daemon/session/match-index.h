/* Finding, among many sets of filters, the few that an event might match.
 *
 * Each filter is filed under the values of its most telling condition, and an event looks up its
 * id, author, kind and tags. So the cost follows the event's size and the number of near matches,
 * not the number of filters. */
#pragma once

#include "store/filter/filter.h"

typedef struct MatchIndex MatchIndex;

/* The places of one set of filters in the index. */
typedef struct MatchEntries MatchEntries;

MatchIndex *match_index_new (void);

/* It must be empty. */
void match_index_free (MatchIndex *index);

MatchEntries *match_index_add (MatchIndex *index, const GPtrArray *filters, void *owner);
void match_index_remove (MatchIndex *index, MatchEntries *entries);

/* Sets @owners to those of every set that @event matches, and perhaps some more; each comes once.
 */
void match_index_find (MatchIndex *index, const Event *event, GPtrArray *owners);
