#include <inttypes.h>
#include <stdio.h>

#include "store/event/event-builder.h"
#include "store/event/json-string.h"
#include "store/verify/sign.h"
#include "tests/bench/timer/timer.h"
#include "tests/bench/workload/ceiling.h"
#include "tests/bench/workload/workload.h"

enum {
  PROBE_KIND = 7777,
  PROBE_TIME = 1700000000,
};

Event *
make_probe_event (unsigned topic, unsigned number)
{
  g_autofree char *tags = g_strdup_printf ("[[\"t\",\"probe-%u\"]]", topic);
  g_autofree char *content = g_strdup_printf ("%u %0180" PRId64, number, g_get_real_time ());
  g_autoptr (SigningKey) key = signing_key_new_from_seed ("probe");
  Event *event = event_new (PROBE_KIND, PROBE_TIME, NULL, tags, content);
  event_sign (event, key);
  return event;
}

static bool
print_ceiling (char **arguments, GError **error)
{
  guint64 signatures;
  if (!g_ascii_string_to_unsigned (arguments[0], 10, 1, UINT_MAX, &signatures, error))
    return false;
  printf ("%.0f\n", ceiling_measure (signatures));
  return true;
}

static json_t *
list_words (Workload *workload, const char *(*get) (Workload *, unsigned), unsigned count)
{
  json_t *words = json_array ();
  for (unsigned rank = 0; rank < count; rank++)
    json_array_append_new (words, json_string (get (workload, rank)));
  return words;
}

/* What the harness makes its requests of, each list with its commonest first. */
static bool
print_cast (char **arguments, GError **error)
{
  guint64 seed, follow_count;
  if (!g_ascii_string_to_unsigned (arguments[0], 10, 0, UINT_MAX, &seed, error) ||
      !g_ascii_string_to_unsigned (arguments[1], 10, 1, UINT_MAX, &follow_count, error))
    return false;
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;
  options.seed = (unsigned) seed;
  options.follows = (unsigned) follow_count;
  g_autoptr (Workload) workload = workload_new (&options);

  json_t *follows = json_array ();
  for (unsigned rank = 0; rank < options.follows; rank++)
    json_array_append_new (follows,
                           json_string (bytes32_to_hex (workload_follow (workload, rank)).text));
  g_autoptr (json_t) cast =
      json_pack ("{ss so so so so}", "account", bytes32_to_hex (workload_account (workload)).text,
                 "follows", follows, "words", list_words (workload, workload_word, WORKLOAD_WORDS),
                 "cjk_words", list_words (workload, workload_cjk_word, WORKLOAD_WORDS), "hashtags",
                 list_words (workload, workload_hashtag, WORKLOAD_HASHTAGS));
  json_dumpf (cast, stdout, JSON_COMPACT);
  return true;
}

static const struct {
  const char *name, *usage;
  int argument_count;
  bool (*run) (char **arguments, GError **error);
} commands[] = {
  { "library", "DIR", 1, time_library },
  { "scan", "DIR", 1, time_scan },
  { "remote", "/SOCKET|PORT", 1, time_remote },
  { "load", "PORT /SOCKET SECONDS", 3, apply_load },
  { "import-one-at-a-time", "DIR FILE", 2, import_one_at_a_time },
  { "ceiling", "SIGNATURES", 1, print_ceiling },
  { "cast", "SEED FOLLOWS", 2, print_cast },
};

int
main (int argc, char **argv)
{
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (argc != 2 + commands[i].argument_count || strcmp (argv[1], commands[i].name) != 0)
      continue;
    g_autoptr (GError) error = NULL;
    if (commands[i].run (argv + 2, &error))
      return 0;
    fprintf (stderr, "roost-timer: %s\n", error->message);
    return 1;
  }

  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stderr, "usage: roost-timer %s %s\n", commands[i].name, commands[i].usage);
  return 2;
}
