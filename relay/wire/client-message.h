/* What a client says to a relay: NIP-01, 42, 45 and 77, and our own ROOST. Any thread. */
#pragma once

#include "relay/wire/reason.h"
#include "store/filter/filter.h"

typedef enum {
  CLIENT_MESSAGE_UNKNOWN,
  CLIENT_MESSAGE_EVENT,     /* event */
  CLIENT_MESSAGE_AUTH,      /* event */
  CLIENT_MESSAGE_REQ,       /* subscription, filters */
  CLIENT_MESSAGE_COUNT,     /* subscription, filters */
  CLIENT_MESSAGE_CLOSE,     /* subscription */
  CLIENT_MESSAGE_NEG_OPEN,  /* subscription, filters (one), frame */
  CLIENT_MESSAGE_NEG_MSG,   /* subscription, frame */
  CLIENT_MESSAGE_NEG_CLOSE, /* subscription */
  CLIENT_MESSAGE_ROOST,     /* subscription, command, arguments */
} ClientMessageType;

/* Owns its fields, which may be stolen. Those that the type does not have are NULL. */
typedef struct {
  ClientMessageType type;
  char *subscription;
  Event *event; /* not verified */
  bool has_event_id;
  EventId event_id;   /* what the event claims */
  GPtrArray *filters; /* of Filter, at least one */
  GBytes *frame;      /* negentropy, decoded */
  char *command;
  json_t *arguments; /* an object, empty if none was given */
} ClientMessage;

/* @out is set even on failure, to as much as is known of `type`, `subscription` and `event_id`:
 * client_message_append_refusal() makes the answer from that. Clear it either way. */
bool client_message_parse (Text json, ClientMessage *out, GError **error);

void client_message_clear (ClientMessage *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ClientMessage, client_message_clear)

/* Appends the OK, CLOSED, NEG-ERR or NOTICE with which a relay turns @message down. */
void client_message_append_refusal (GString *out, const ClientMessage *message, Reason reason,
                                    const char *detail);

/* Each appends one message, without a newline. */
void client_message_append_event (GString *out, const Event *event);
void client_message_append_auth (GString *out, const Event *event);
void client_message_append_req (GString *out, const char *subscription, Filter *const *filters,
                                size_t count);
void client_message_append_close (GString *out, const char *subscription);
void client_message_append_neg_open (GString *out, const char *subscription, const Filter *filter,
                                     GBytes *frame);
void client_message_append_neg_msg (GString *out, const char *subscription, GBytes *frame);
void client_message_append_neg_close (GString *out, const char *subscription);
