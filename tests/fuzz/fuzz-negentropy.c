/* A NIP-77 frame, given to both roles. */
#include "tests/fuzz/fuzz.h"

#include "relay/wire/negentropy.h"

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
check_reply (const NegentropySet *set, GBytes *reply)
{
  g_assert_cmpuint (g_bytes_get_size (reply), <=, LIMIT);
  g_autoptr (GBytes) next = negentropy_answer (set, reply, LIMIT, NULL);
  g_assert_nonnull (next);
}

void
fuzz_one (Text input)
{
  g_autoptr (NegentropySet) set = set_new ();
  g_autoptr (GBytes) frame = g_bytes_new (input.data, input.length);

  g_autoptr (GBytes) answer = negentropy_answer (set, frame, LIMIT, NULL);
  if (answer != NULL)
    check_reply (set, answer);

  g_autoptr (GArray) need = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GArray) have = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GBytes) reply = NULL;
  if (negentropy_continue (set, frame, LIMIT, need, have, &reply, NULL) && reply != NULL)
    check_reply (set, reply);
  g_assert_cmpuint (need->len * sizeof (EventId), <=, input.length);
  g_assert_cmpuint (have->len, <=, ITEMS);
}
