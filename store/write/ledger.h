/* Writing to one generation: applies the rules, appends what they let in, and commits.
 *
 * The writer has a ledger for the current generation, and a rebuild has one for the next. One
 * thread at a time. A call that fails leaves the ledger fit for another try. */
#pragma once

#include "store/generation.h"
#include "store/write/outcome.h"

typedef struct Ledger Ledger;

/* The fields of an event's record that the store sets. */
typedef struct {
  uint64_t arrival; /* above all before it; 0 for the next number */
  Provenance from;
  bool pinned;
} Stamp;

/* Goes on from the last commit of @generation. */
Ledger *ledger_new (Generation *generation, GError **error);
void ledger_free (Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Ledger, ledger_free)

/* The end of the log, counting what is not yet written. */
uint64_t ledger_get_length (const Ledger *ledger);

/* Takes in the record at ledger_get_length(), which is already on disk and ends by @end. It may not
 * follow an addition that is not yet committed. */
bool ledger_replay_next (Ledger *ledger, uint64_t end, GError **error);

/* An event that is turned away still has its effects on others. */
bool ledger_add_event (Ledger *ledger, const Event *event, const Stamp *stamp, int64_t now,
                       StoreOutcome *outcome, GError **error);

/* Records that the event with @id, if it is @held, has also come with @stamp. */
bool ledger_add_sighting (Ledger *ledger, const EventId *id, const Stamp *stamp, bool *held,
                          GError **error);

bool ledger_add_fact (Ledger *ledger, const Fact *fact, GError **error);
bool ledger_add_watermarks (Ledger *ledger, const Watermarks *watermarks, GError **error);

/* Roughly. An ordinary event has seven, and a commit takes about 45 bytes of memory for each. */
size_t ledger_count_pending_keys (const Ledger *ledger);
bool ledger_has_pending (const Ledger *ledger);

/* Puts the log on disk without indexing it. */
bool ledger_sync (Ledger *ledger, GError **error);
bool ledger_commit (Ledger *ledger, GError **error);
