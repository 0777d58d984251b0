/* A NIP-77 frame, given to both roles. */
#include "tests/fuzz/fuzz.h"

#include "relay/wire/negentropy-backlog.h"

enum {
  ITEMS = 600,
  LIMIT = NEGENTROPY_MIN_FRAME_LIMIT,
};

/* Small timestamps, and ids that differ late, so that short inputs can put bounds among them. */
static NegentropySet *
set_new (void)
{
  NegentropySet *set = negentropy_set_new ();
  for (unsigned i = ITEMS; i-- > 0;)
    negentropy_set_add (set, i / 10, &(EventId){ { [0] = (uint8_t) (i % 10 / 5), [31] = i % 5 } });
  negentropy_set_seal (set);
  return set;
}

/* Whatever we are sent, what we send is within the limit and well-formed. */
static void
check_reply (const NegentropySet *set, GBytes *reply, size_t limit)
{
  g_assert_cmpuint (g_bytes_get_size (reply), <=, limit);
  g_autoptr (GBytes) next = negentropy_answer (set, reply, LIMIT, NULL);
  g_assert_nonnull (next);
}

/* The same frame twice, so that the second meets whatever the first left in the backlog. */
static void
check_backlog (const NegentropySet *set, GBytes *frame)
{
  g_autoptr (NegentropyBacklog) backlog = negentropy_backlog_new ();
  g_autoptr (GArray) need = g_array_new (false, false, sizeof (EventId));
  for (int turn = 0; turn < 2; turn++) {
    g_autoptr (GBytes) reply = NULL;
    if (!negentropy_backlog_continue (backlog, set, frame, need, &reply, NULL) || reply == NULL)
      return;
    check_reply (set, reply, NEGENTROPY_FRAME_LIMIT);
  }
}

void
fuzz_one (Text input)
{
  g_autoptr (NegentropySet) set = set_new ();
  g_autoptr (GBytes) frame = g_bytes_new (input.data, input.length);

  g_autoptr (GBytes) answer = negentropy_answer (set, frame, LIMIT, NULL);
  if (answer != NULL)
    check_reply (set, answer, LIMIT);

  g_autoptr (GArray) need = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GArray) have = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GBytes) reply = NULL;
  if (negentropy_continue (set, frame, LIMIT, need, have, &reply, NULL) && reply != NULL)
    check_reply (set, reply, LIMIT);
  g_assert_cmpuint (need->len * sizeof (EventId), <=, input.length);
  g_assert_cmpuint (have->len, <=, ITEMS);

  check_backlog (set, frame);
}
