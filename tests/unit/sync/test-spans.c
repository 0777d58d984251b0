#include "relay/sync/link/spans.h"

enum {
  RANGE = 60
};

static Span
random_span (void)
{
  return (Span){ g_test_rand_int_range (0, RANGE), g_test_rand_int_range (0, RANGE) };
}

static void
compare_with_model (const Spans *spans, const bool *model, Span within)
{
  int64_t members = 0;
  for (int64_t second = within.since; second <= within.until; second++)
    members += model[second];
  g_assert_cmpint (spans_measure (spans, within), ==, members);

  Span expected = within;
  while (!span_is_empty (expected) && model[expected.until])
    expected.until--;
  expected.since = expected.until + 1;
  while (expected.since > within.since && !model[expected.since - 1])
    expected.since--;

  Span missing = spans_newest_missing (spans, within);
  g_assert_cmpint (span_is_empty (missing), ==, span_is_empty (expected));
  if (!span_is_empty (expected))
    g_assert_cmpmem (&missing, sizeof missing, &expected, sizeof expected);

  for (size_t i = 1; i < spans->count; i++)
    g_assert_cmpint (spans->items[i - 1].until + 1, <, spans->items[i].since);
}

static void
test_agrees_with_an_array (void)
{
  g_auto (Spans) spans = { 0 };
  bool model[RANGE] = { false };

  for (int round = 0; round < 20000; round++) {
    Span span = random_span ();
    span.until = MIN (span.until, span.since + 8);
    bool add = g_test_rand_bit ();
    (add ? spans_add : spans_remove) (&spans, span);
    for (int64_t second = span.since; second <= span.until; second++)
      model[second] = add;
    compare_with_model (&spans, model, random_span ());
  }
}

static void
test_reads_only_sound_json (void)
{
  json_t *array =
      json_loads ("[[5,9],[-1,2],[1],\"x\",[10,12],[20,9223372036854775807],[30,20]]", 0, NULL);
  g_auto (Spans) spans = { 0 };
  spans_add_json (&spans, array);
  json_decref (array);

  g_assert_cmpuint (spans.count, ==, 1);
  g_assert_cmpint (spans.items[0].since, ==, 5);
  g_assert_cmpint (spans_top (&spans), ==, 12);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/spans/agrees-with-an-array", test_agrees_with_an_array);
  g_test_add_func ("/spans/reads-only-sound-json", test_reads_only_sound_json);
  return g_test_run ();
}
