/* The timers' protocol: a NIP-01 or ROOST message on each line of standard input, and for each a
 * line "NANOSECONDS COUNT DIGEST DETAIL" on standard output. DETAIL, which adapters leave out, is
 * the JSON result of a command, or else the digest of the order. */
#pragma once

#include "store/event/event.h"

typedef struct {
  int64_t nanoseconds;
  uint64_t count;
  uint64_t digest; /* the sum of the first eight bytes of each result's id, read big-endian */
  uint64_t order;  /* of the same numbers, each step being order * 31 + number */
  GString *result; /* of a command; comes empty */
} Answer;

int64_t answer_clock (void);
void answer_add_id (Answer *answer, const EventId *id);

typedef bool (*AnswerFunc) (Text request, Answer *answer, void *data, GError **error);

/* Runs until the input ends or @func fails. */
bool answer_requests (AnswerFunc func, void *data, GError **error);
