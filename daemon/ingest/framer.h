/* Cutting a backup into one piece for each event, without parsing it and whatever its form: JSON
 * Lines, arrays on one line or many, `const data = [...];`, or captured NIP-01 messages. A broken
 * line ends at the next one that starts a value, so it costs no other event. No I/O. */
#pragma once

#include "store/event/event.h"

typedef struct Framer Framer;

/* Lines count from 1. Both are called in the order of the input, and borrow their arguments. */
typedef struct {
  /* What should be an event or an EVENT message, for framer_parse(). */
  void (*piece) (Text text, uint64_t line, void *data);
  /* What cannot be one. */
  void (*problem) (const char *reason, uint64_t line, void *data);
} FramerFuncs;

/* @funcs must outlive the framer, which holds at most LIMIT_MESSAGE_BYTES of its input. */
Framer *framer_new (const FramerFuncs *funcs, void *data);
void framer_free (Framer *framer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Framer, framer_free)

/* The input may be cut anywhere, and each part must have a NUL after it. */
void framer_feed (Framer *framer, Text input);
void framer_finish (Framer *framer);

/* The event in a piece. Any thread. */
Event *framer_parse (Text piece, GError **error);
