#include "relay/wire/negentropy-backlog.h"
#include "store/filter/filter.h"

typedef struct {
  unsigned events, one_in; /* so many of which only one side has */
  size_t relay_limit;
  size_t most_bytes_each; /* for each event that differs */
} Case;

static void
test_finds_just_what_is_needed (const void *data)
{
  const Case *test = data;
  g_autoptr (NegentropySet) ours = negentropy_set_new ();
  g_autoptr (NegentropySet) theirs = negentropy_set_new ();
  g_autoptr (GArray) lacking = g_array_new (false, false, sizeof (EventId));
  size_t differences = 0;

  for (unsigned i = 0; i < test->events; i++) {
    EventId id;
    for (size_t at = 0; at < sizeof id.bytes; at += 4)
      memcpy (id.bytes + at, &(int32_t){ g_test_rand_int () }, 4);
    int side = g_test_rand_int_range (0, 2 * (int32_t) test->one_in);
    if (side != 0)
      negentropy_set_add (ours, i / 3, &id);
    else
      g_array_append_val (lacking, id);
    if (side != 1)
      negentropy_set_add (theirs, i / 3, &id);
    differences += side <= 1;
  }
  negentropy_set_seal (ours);
  negentropy_set_seal (theirs);

  g_autoptr (NegentropyBacklog) backlog = negentropy_backlog_new ();
  g_autoptr (GArray) need = g_array_new (false, false, sizeof (EventId));
  size_t bytes = 0;
  for (GBytes *frame = negentropy_open (ours); frame != NULL;) {
    g_autoptr (GBytes) sent = frame;
    g_autoptr (GBytes) answer = negentropy_answer (theirs, sent, test->relay_limit, NULL);
    g_assert_cmpuint (g_bytes_get_size (sent), <=, NEGENTROPY_FRAME_LIMIT);
    bytes += g_bytes_get_size (sent) + g_bytes_get_size (answer);
    g_assert_cmpuint (bytes, <=, differences * test->most_bytes_each);
    g_assert_true (negentropy_backlog_continue (backlog, ours, answer, need, &frame, NULL));
  }

  g_autoptr (KeySet) found = key_set_new ((const EventId *) need->data, need->len);
  g_autoptr (KeySet) expected = key_set_new ((const EventId *) lacking->data, lacking->len);
  g_assert_cmpmem (found->items, found->count * sizeof (EventId), expected->items,
                   expected->count * sizeof (EventId));
}

int
main (int argc, char **argv)
{
  static const Case sparse = { 200000, 100, 500000, 700 };
  static const Case dense = { 50000, 2, 500000, 200 };
  static const Case small_frames = { 20000, 50, NEGENTROPY_MIN_FRAME_LIMIT, 10000 };

  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/backlog/sparse", &sparse, test_finds_just_what_is_needed);
  g_test_add_data_func ("/backlog/dense", &dense, test_finds_just_what_is_needed);
  g_test_add_data_func ("/backlog/small-frames", &small_frames, test_finds_just_what_is_needed);
  return g_test_run ();
}
