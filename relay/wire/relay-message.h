/* What a relay says to a client: NIP-01, 42, 45, 67 and 77. Any thread. */
#pragma once

#include <jansson.h>

#include "relay/wire/reason.h"
#include "store/event/event.h"

typedef enum {
  RELAY_MESSAGE_UNKNOWN,
  RELAY_MESSAGE_EVENT,   /* subscription, event */
  RELAY_MESSAGE_EOSE,    /* subscription, hint */
  RELAY_MESSAGE_CLOSED,  /* subscription, reason, text */
  RELAY_MESSAGE_OK,      /* event_id, accepted, reason, text */
  RELAY_MESSAGE_NOTICE,  /* reason, text */
  RELAY_MESSAGE_AUTH,    /* text: the challenge */
  RELAY_MESSAGE_NEG_MSG, /* subscription, frame */
  RELAY_MESSAGE_NEG_ERR, /* subscription, reason, text */
} RelayMessageType;

/* NIP-67. */
typedef enum {
  EOSE_HINT_NONE,
  EOSE_HINT_FINISH,
  EOSE_HINT_MORE,
} EoseHint;

/* Owns its fields, which may be stolen. Those that the type does not have are NULL. */
typedef struct {
  RelayMessageType type;
  char *subscription;
  Event *event; /* not verified */
  EoseHint hint;
  EventId event_id;
  bool accepted;
  Reason reason;
  char *text;    /* the relay's words, prefix included, cut to 1 KiB; may hold control characters */
  GBytes *frame; /* negentropy, decoded */
} RelayMessage;

/* @out is set even on failure, to as much as is known of `type` and `subscription`. Clear it either
 * way. Elements past the known ones are ignored; an unknown type is ROOST_ERROR_UNSUPPORTED. */
bool relay_message_parse (Text json, RelayMessage *out, GError **error);

void relay_message_clear (RelayMessage *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RelayMessage, relay_message_clear)

/* Each appends one message, without a newline. A reason is written as "prefix: @detail", or as
 * @detail alone for REASON_NONE. */
void relay_message_append_event (GString *out, const char *subscription, const Event *event);
void relay_message_append_eose (GString *out, const char *subscription, EoseHint hint);
void relay_message_append_closed (GString *out, const char *subscription, Reason reason,
                                  const char *detail);
void relay_message_append_ok (GString *out, const EventId *id, bool accepted, Reason reason,
                              const char *detail);
void relay_message_append_notice (GString *out, Reason reason, const char *detail);
void relay_message_append_auth (GString *out, const char *challenge);
void relay_message_append_count (GString *out, const char *subscription, uint64_t count);
void relay_message_append_neg_msg (GString *out, const char *subscription, GBytes *frame);
void relay_message_append_neg_err (GString *out, const char *subscription, Reason reason,
                                   const char *detail);
