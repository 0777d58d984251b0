/* The messages of one ROOST command, from the client's side. Private to daemon/client. */
#pragma once

#include "store/event/json-string.h"

typedef enum {
  CALL_MESSAGE_OTHER, /* not about a command */
  CALL_MESSAGE_PROGRESS,
  CALL_MESSAGE_RESULT,
  CALL_MESSAGE_FAILURE,
} CallMessageType;

/* Takes over @arguments, which may be NULL. NULL if the message would be too long for roostd. */
char *call_message_new (const char *id, const char *command, json_t *arguments, GError **error);

/* Sets @id and, for progress or a result, @body; both borrow from @message. Sets @error for a
 * failure. */
CallMessageType call_message_read (const json_t *message, const char **id, json_t **body,
                                   GError **error);
