#include "relay/wire/negentropy.h"

#define FRAME(literal) g_bytes_new_static (literal, sizeof (literal) - 1)

typedef struct {
  unsigned shared, only_client, only_relay;
  unsigned seconds;       /* over which the events are spread */
  unsigned common_prefix; /* bytes that all ids have in common */
  size_t frame_limit;
} Shape;

typedef struct {
  unsigned turns;
  size_t bytes;
} Cost;

static GArray *
id_array_new (void)
{
  return g_array_new (false, false, sizeof (EventId));
}

static int
compare_ids (const void *a, const void *b)
{
  return bytes32_compare (a, b);
}

static void
assert_same_ids (GArray *found, GArray *expected)
{
  g_array_sort (found, compare_ids);
  g_array_sort (expected, compare_ids);
  const EventId *ids = (const EventId *) found->data;
  unsigned distinct = 0;
  for (unsigned i = 0; i < found->len; i++)
    if (i == 0 || !bytes32_equal (&ids[i - 1], &ids[i])) {
      g_assert_cmpuint (distinct, <, expected->len);
      g_assert_true (bytes32_equal (&ids[i], &g_array_index (expected, EventId, distinct++)));
    }
  g_assert_cmpuint (distinct, ==, expected->len);
}

/* Adds the same @count events to each of the sets and the array that is given. */
static void
add_events (GRand *random, const Shape *shape, unsigned count, NegentropySet *first,
            NegentropySet *second, GArray *ids)
{
  for (unsigned i = 0; i < count; i++) {
    EventId id;
    memset (&id, 0xff, sizeof id);
    for (size_t at = shape->common_prefix; at < sizeof id; at++)
      id.bytes[at] = (uint8_t) g_rand_int (random);

    int64_t created_at = g_rand_int (random) % shape->seconds;
    negentropy_set_add (first, created_at, &id);
    if (second != NULL)
      negentropy_set_add (second, created_at, &id);
    if (ids != NULL)
      g_array_append_val (ids, id);
  }
}

static Cost
reconcile (GRand *random, Shape shape)
{
  g_autoptr (NegentropySet) client = negentropy_set_new ();
  g_autoptr (NegentropySet) relay = negentropy_set_new ();
  g_autoptr (GArray) only_client = id_array_new ();
  g_autoptr (GArray) only_relay = id_array_new ();
  add_events (random, &shape, shape.shared, client, relay, NULL);
  add_events (random, &shape, shape.only_client, client, NULL, only_client);
  add_events (random, &shape, shape.only_relay, relay, NULL, only_relay);
  negentropy_set_seal (client);
  negentropy_set_seal (relay);

  Cost cost = { 0 };
  g_autoptr (GArray) need = id_array_new ();
  g_autoptr (GArray) have = id_array_new ();
  for (GBytes *next = negentropy_open (client); next != NULL; cost.turns++) {
    g_autoptr (GBytes) question = next;
    g_autoptr (GBytes) answer = negentropy_answer (relay, question, shape.frame_limit, NULL);
    g_assert_cmpuint (g_bytes_get_size (question), <=, shape.frame_limit);
    g_assert_cmpuint (g_bytes_get_size (answer), <=, shape.frame_limit);
    g_assert_cmpuint (cost.turns, <, 10000);
    cost.bytes += g_bytes_get_size (question) + g_bytes_get_size (answer);
    g_assert_true (
        negentropy_continue (client, answer, shape.frame_limit, need, have, &next, NULL));
  }

  assert_same_ids (need, only_relay);
  assert_same_ids (have, only_client);
  return cost;
}

static unsigned
random_count (GRand *random)
{
  return g_rand_int (random) % (1U << g_rand_int_range (random, 0, 13));
}

static void
test_random_shapes (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (77);
  for (int round = 0; round < 200; round++) {
    Shape shape = { .frame_limit = NEGENTROPY_MIN_FRAME_LIMIT };
    shape.shared = random_count (random);
    shape.only_client = random_count (random);
    shape.only_relay = random_count (random);
    shape.seconds = 1 + random_count (random);
    shape.common_prefix = g_rand_boolean (random) ? 0 : 24;
    shape.frame_limit += random_count (random);
    reconcile (random, shape);
  }
}

static void
test_cost_follows_the_difference (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  unsigned shared = g_getenv ("ROOST_TEST_LONG") != NULL ? 1000000 : 50000;
  Shape shape = { shared, .seconds = 365 * 86400, .frame_limit = NEGENTROPY_FRAME_LIMIT };

  Cost same = reconcile (random, shape);
  g_assert_cmpuint (same.turns, ==, 1);
  g_assert_cmpuint (same.bytes, <, 500);

  shape.only_client = shape.only_relay = 5;
  Cost few = reconcile (random, shape);
  g_assert_cmpuint (few.turns, <=, 3);
  g_assert_cmpuint (few.bytes, <, 15000);
}

/* A client that has nothing is sent a list of all items, which shows the order that they are in. */
static void
test_any_order_and_repeats (void)
{
  static const char *const orders[] = { "23014", "01234", "40321", "2301444" };
  static const int64_t created_at[] = { 5, 5, 9, 9, 2 };
  for (size_t i = 0; i < G_N_ELEMENTS (orders); i++) {
    g_autoptr (NegentropySet) set = negentropy_set_new ();
    for (const char *item = orders[i]; *item != '\0'; item++)
      negentropy_set_add (set, created_at[*item - '0'], &(EventId){ { (uint8_t) *item } });
    negentropy_set_seal (set);
    g_assert_cmpuint (negentropy_set_count (set), ==, 5);

    g_autoptr (GBytes) empty_list = FRAME ("\x61\0\0\2\0");
    g_autoptr (GBytes) frame = negentropy_answer (set, empty_list, NEGENTROPY_FRAME_LIMIT, NULL);
    const char *bytes = g_bytes_get_data (frame, NULL);
    g_assert_cmpmem (bytes, 5, "\x61\0\0\2\5", 5);
    for (size_t at = 0; at < 5; at++)
      g_assert_cmpint (bytes[5 + at * sizeof (EventId)], ==, "40123"[at]);
  }
}

static void
test_bad_frames (void)
{
  g_autoptr (NegentropySet) set = negentropy_set_new ();
  negentropy_set_seal (set);

  GBytes *frames[] = {
    FRAME (""),
    FRAME ("\x01"),
    FRAME ("\x61\x80"),                                             /* an endless varint */
    FRAME ("\x61\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f\0\0"), /* one of over 64 bits */
    FRAME ("\x61\1\x21"),                                           /* a prefix of 33 bytes */
    FRAME ("\x61\1\0\3"),                                           /* an unknown mode */
    FRAME ("\x61\0\0\1short"),
    FRAME ("\x61\0\0\2\x88\x80\x80\x80\x80\x80\x80\x80\0"), /* 2^59 ids, or 2^64 bytes */
    FRAME ("\x61\2\1\x09\0\1\1\x08\0"),                     /* bounds that descend */
  };
  for (size_t i = 0; i < G_N_ELEMENTS (frames); i++) {
    g_autoptr (GBytes) frame = frames[i];
    g_autoptr (GError) error = NULL;
    GBytes *reply;
    g_assert_false (
        negentropy_continue (set, frame, NEGENTROPY_FRAME_LIMIT, NULL, NULL, &reply, NULL));
    g_assert_null (negentropy_answer (set, frame, NEGENTROPY_FRAME_LIMIT, &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_INVALID);
  }
}

static void
test_other_version (void)
{
  g_autoptr (NegentropySet) set = negentropy_set_new ();
  negentropy_set_seal (set);
  g_autoptr (GBytes) newer = FRAME ("\x62...");
  g_autoptr (GBytes) ours = FRAME ("\x61");
  g_autoptr (GBytes) answer = negentropy_answer (set, newer, NEGENTROPY_FRAME_LIMIT, NULL);
  g_assert_true (g_bytes_equal (answer, ours));

  g_autoptr (GError) error = NULL;
  GBytes *reply;
  g_assert_false (
      negentropy_continue (set, newer, NEGENTROPY_FRAME_LIMIT, NULL, NULL, &reply, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/negentropy/random-shapes", test_random_shapes);
  g_test_add_func ("/negentropy/cost-follows-the-difference", test_cost_follows_the_difference);
  g_test_add_func ("/negentropy/any-order-and-repeats", test_any_order_and_repeats);
  g_test_add_func ("/negentropy/bad-frames", test_bad_frames);
  g_test_add_func ("/negentropy/other-version", test_other_version);
  return g_test_run ();
}
