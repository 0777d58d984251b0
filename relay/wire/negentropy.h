/* Negentropy, the set reconciliation of NIP-77, in both roles. It does no I/O and keeps no state
 * between frames, so one set may serve several exchanges, on any threads, once it is sealed. */
#pragma once

#include "store/event/event.h"

enum {
  NEGENTROPY_MIN_FRAME_LIMIT = 4096,
  NEGENTROPY_FRAME_LIMIT = 30000, /* as hex, this fits the 64 KB that every relay takes */
};

/* One side's events: 40 bytes each, and one more. */
typedef struct NegentropySet NegentropySet;

NegentropySet *negentropy_set_new (void);
void negentropy_set_free (NegentropySet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NegentropySet, negentropy_set_free)

/* In any order, and repeats count once; newest first, as queries yield them, needs no sorting.
 * @created_at is not negative. */
void negentropy_set_add (NegentropySet *set, int64_t created_at, const EventId *id);

/* Before sealing, repeats count too. */
size_t negentropy_set_count (const NegentropySet *set);

/* Call once, after the last add and before any of the functions below. */
void negentropy_set_seal (NegentropySet *set);

/* The client's first frame, for NEG-OPEN. */
GBytes *negentropy_open (const NegentropySet *set);

/* The client's turn. Appends the EventIds that only the relay has to @need and those that only we
 * have to @have; either may be NULL, and an id may come again in a later turn. Sets @reply to the
 * next frame, of at most @frame_limit bytes, or to NULL when the sets are reconciled. A relay can
 * keep this going for ever, so bound the turns. */
bool negentropy_continue (const NegentropySet *set, GBytes *frame, size_t frame_limit, GArray *need,
                          GArray *have, GBytes **reply, GError **error);

/* The relay's turn: the answer, of at most @frame_limit bytes, to a NEG-OPEN or NEG-MSG. */
GBytes *negentropy_answer (const NegentropySet *set, GBytes *frame, size_t frame_limit,
                           GError **error);
