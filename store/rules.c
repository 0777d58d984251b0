#include "store/rules.h"

#include "store/event/kinds.h"
#include "store/event/tags.h"
#include "store/verify/sha256.h"

FactSubject
rules_address_subject (FactType type, const Address *address)
{
  FactSubject subject = { .type = type, .owner = address->pubkey };
  if (kind_is_addressable (address->kind))
    subject.target = sha256 (address->identifier.data, address->identifier.length);
  memcpy (subject.target.bytes, &address->kind, sizeof address->kind);
  return subject;
}

bool
rules_is_vanish_request (const Event *event)
{
  if (event->kind != KIND_VANISH)
    return false;

  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_find (&tags, "relay", &tag);)
    if (tag_value_is (tag.value, "ALL_RELAYS"))
      return true;
  return false;
}

/* What one tag of a deletion request is about. Its author can delete only what is their own. */
static bool
deletion_subject (const Event *request, const Tag *tag, FactSubject *out)
{
  const EventId *id = tag_value_bytes32 (tag->value);
  if (tag_letter (tag) == 'e' && id != NULL) {
    *out = (FactSubject){ FACT_ID_DELETED, request->pubkey, *id };
    return true;
  }

  Hex32 scratch;
  Address address;
  if (tag_letter (tag) != 'a' || !address_parse (tag_value_text (tag->value, &scratch), &address) ||
      !bytes32_equal (&address.pubkey, &request->pubkey))
    return false;
  *out = rules_address_subject (FACT_ADDRESS_DELETED, &address);
  return true;
}

void
rules_foreach_fact (const Event *event, FactFunc func, void *data)
{
  Fact fact = { .source = event_position (event) };
  Hex32 scratch;
  Address address;

  if (event_address (event, &scratch, &address)) {
    fact.subject = rules_address_subject (FACT_VERSION, &address);
    func (&fact, data);
  } else if (rules_is_vanish_request (event)) {
    fact.subject = (FactSubject){ .type = FACT_VANISHED, .owner = event->pubkey };
    func (&fact, data);
  } else if (event->kind == KIND_DELETION) {
    Tag tag;
    for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);)
      if (deletion_subject (event, &tag, &fact.subject))
        func (&fact, data);
  }
}

static bool
reaches_back_to (const Event *event, const FactSubject *subject, Facts facts, Fact *hider)
{
  return facts.find (subject, hider, facts.data) && event->created_at <= hider->source.created_at;
}

static bool
is_removed_by (const Event *event, const Pubkey *owner, Facts facts, Fact *hider)
{
  /* NIP-09, NIP-62: neither kind of request can be taken back by a deletion. */
  bool can_be_deleted = event->kind != KIND_DELETION && event->kind != KIND_VANISH;
  if (can_be_deleted &&
      facts.find (&(FactSubject){ FACT_ID_DELETED, *owner, event->id }, hider, facts.data))
    return true;

  return reaches_back_to (event, &(FactSubject){ .type = FACT_VANISHED, .owner = *owner }, facts,
                          hider) &&
         !rules_is_vanish_request (event);
}

/* NIP-59: a gift wrap is signed with a throw-away key, so its recipient may remove it. */
static bool
is_removed_by_recipient (const Event *wrap, Facts facts, Fact *hider)
{
  Tag tag;
  for (TagIter tags = event_tags (wrap); tag_iter_find (&tags, "p", &tag);) {
    const Pubkey *recipient = tag_value_bytes32 (tag.value);
    if (recipient != NULL && is_removed_by (wrap, recipient, facts, hider))
      return true;
  }
  return false;
}

bool
rules_hide (const Event *event, Facts facts, Fact *hider)
{
  if (is_removed_by (event, &event->pubkey, facts, hider))
    return true;
  if (event->kind == KIND_GIFT_WRAP)
    return is_removed_by_recipient (event, facts, hider);

  Hex32 scratch;
  Address address;
  if (!event_address (event, &scratch, &address))
    return false;

  FactSubject subject = rules_address_subject (FACT_ADDRESS_DELETED, &address);
  if (reaches_back_to (event, &subject, facts, hider))
    return true;

  subject.type = FACT_VERSION;
  return facts.find (&subject, hider, facts.data) &&
         rules_fact_outranks (hider, &(Fact){ .source = event_position (event) });
}
