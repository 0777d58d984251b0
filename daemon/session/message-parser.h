/* Parses long messages on a thread, since the longest takes the time of a thousand slices. There
 * is one thread for all clients: a message can take a hundred times its size while it is parsed. */
#pragma once

#include <gio/gio.h>

#include "relay/wire/client-message.h"

/* Below this a usual message takes about a slice, and is best parsed in place. */
#define MESSAGE_PARSER_MIN_BYTES (64 << 10)

typedef struct MessageParser MessageParser;

/* Gets what client_message_parse() made of @size bytes, and may steal from @message. */
typedef void (*MessageParsedFunc) (void *data, ClientMessage *message, size_t size,
                                   const GError *error);

MessageParser *message_parser_new (void);

/* Cancel all that is under way first. */
void message_parser_free (MessageParser *parser);

/* Copies @text. @parsed is called in the thread-default main context, unless @cancellable is
 * cancelled by then. */
void message_parser_submit (MessageParser *parser, Text text, GCancellable *cancellable,
                            MessageParsedFunc parsed, void *data);
