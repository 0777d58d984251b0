#include "store/verify/verify.h"

#include "store/event/event-json.h"
#include "store/verify/schnorr.h"
#include "store/verify/sha256.h"

/* Returns whether the other form would give another id. */
static bool
hash_event (const Event *event, ControlForm form, EventId *out)
{
  g_autoptr (GString) preimage = g_string_sized_new (2 * (size_t) event->head.size);
  bool forms_differ = event_append_preimage (event, form, preimage);

  *out = sha256 (preimage->str, preimage->len);
  return forms_differ;
}

EventId
event_compute_id (const Event *event)
{
  EventId id;

  hash_event (event, CONTROLS_ESCAPED, &id);
  return id;
}

const HashedEvent *
event_verify_id (const Event *event, GError **error)
{
  EventId id;

  if (hash_event (event, CONTROLS_ESCAPED, &id) && !bytes32_equal (&id, &event->id))
    hash_event (event, CONTROLS_RAW, &id);
  if (bytes32_equal (&id, &event->id))
    return (const HashedEvent *) event;
  roost_set_error (error, ROOST_ERROR_INVALID, "the id does not match the event");
  return NULL;
}

static SchnorrClaim
claim_of (const HashedEvent *hashed)
{
  const Event *event = (const Event *) hashed;

  return (SchnorrClaim){ &event->pubkey, &event->id, event->sig };
}

const VerifiedEvent *
event_verify_signature (const HashedEvent *event, GError **error)
{
  SchnorrClaim claim = claim_of (event);

  if (schnorr_verify (&claim))
    return (const VerifiedEvent *) event;
  roost_set_error (error, ROOST_ERROR_INVALID, "the signature is wrong");
  return NULL;
}

const VerifiedEvent *
event_verify (const Event *event, GError **error)
{
  const HashedEvent *hashed = event_verify_id (event, error);

  return hashed != NULL ? event_verify_signature (hashed, error) : NULL;
}

bool
event_verify_batch (const HashedEvent *const *events, size_t count, const VerifiedEvent **out)
{
  g_autofree SchnorrClaim *claims = g_new (SchnorrClaim, count);

  for (size_t i = 0; i < count; i++)
    claims[i] = claim_of (events[i]);
  if (!schnorr_verify_batch (claims, count))
    return false;
  for (size_t i = 0; i < count; i++)
    out[i] = (const VerifiedEvent *) events[i];
  return true;
}
