/* What the log holds beyond the last commit, kept in memory so that the rules can see it. */
#pragma once

#include "store/rules.h"

/* An event that the store holds, committed or not. */
typedef struct {
  EventId id;
  uint64_t offset;
  uint32_t relay;
  bool is_stamped_pinned;
} Holding;

typedef struct {
  GPtrArray *events; /* Holding, in the order of the log */
  GHashTable *by_id; /* the same, as a set */
  GHashTable *facts; /* a set of Fact, by subject */
  GHashTable *marks; /* a set of Mark */
  Watermarks watermarks;
  size_t weight; /* about how many index keys it all comes to */
} Pending;

Holding holding_of (const Event *event, uint64_t offset);

void pending_init (Pending *pending, const Watermarks *watermarks);
void pending_clear (Pending *pending);

void pending_add_event (Pending *pending, const Event *event, uint64_t offset);
void pending_add_mark (Pending *pending, const Mark *mark);

/* Replaces any fact about the same subject. */
void pending_set_fact (Pending *pending, const Fact *fact);

/* NULL if there is none. */
const Holding *pending_find (const Pending *pending, const EventId *id);
bool pending_has_mark (const Pending *pending, const Mark *mark);
Facts pending_get_facts (Pending *pending);
