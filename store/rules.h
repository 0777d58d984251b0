/* Which events hide which: replacement (NIP-01), deletion (NIP-09) and vanishing (NIP-62).
 *
 * An event yields facts, whether or not it is itself kept, and of the facts about one subject the
 * store keeps the one whose source comes first in NIP-01 order. An event is hidden if a fact says
 * so. Since taking the first of several does not depend on their order, neither does what is
 * visible. */
#pragma once

#include "store/event/address.h"
#include "store/log/small-records.h"

FactSubject rules_address_subject (FactType type, const Address *address);

typedef void (*FactFunc) (const Fact *fact, void *data);
void rules_foreach_fact (const Event *event, FactFunc func, void *data);

/* Whether @fact replaces @other, which has the same subject. */
static inline bool
rules_fact_outranks (const Fact *fact, const Fact *other)
{
  return event_position_compare (&fact->source, &other->source) < 0;
}

/* Where the facts are looked up. `find` returns false if it has none about the subject. */
typedef struct {
  bool (*find) (const FactSubject *subject, Fact *out, void *data);
  void *data;
} Facts;

/* Whether one of @facts hides @event, and which. */
bool rules_hide (const Event *event, Facts facts, Fact *hider);

/* Whether @event asks every relay to forget its author. */
bool rules_is_vanish_request (const Event *event);
