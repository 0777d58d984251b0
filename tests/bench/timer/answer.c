#include "tests/bench/timer/answer.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

int64_t
answer_clock (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

void
answer_add_id (Answer *answer, const EventId *id)
{
  uint64_t start;
  memcpy (&start, id->bytes, sizeof start);
  answer->digest += GUINT64_FROM_BE (start);
  answer->order = answer->order * 31 + GUINT64_FROM_BE (start);
  answer->count++;
}

bool
answer_requests (AnswerFunc func, void *data, GError **error)
{
  g_autofree char *line = NULL;
  g_autoptr (GString) result = g_string_new (NULL);
  size_t room = 0;
  for (ssize_t length; (length = getline (&line, &room, stdin)) > 0;) {
    Answer answer = { .result = g_string_truncate (result, 0) };
    if (!func ((Text){ line, (size_t) length - (line[length - 1] == '\n') }, &answer, data, error))
      return false;
    if (result->len == 0)
      g_string_printf (result, "%" PRIu64, answer.order);
    printf ("%" PRId64 " %" PRIu64 " %" PRIu64 " %s\n", answer.nanoseconds, answer.count,
            answer.digest, result->str);
    fflush (stdout);
  }
  return true;
}
