#include "store/event/kinds.h"
#include "tests/unit/ingest/fixture.h"

/* A source that writes down what it hears: a letter for each result, and | or ! for a barrier. */
typedef struct {
  Fixture *fixture;
  IngestRole role;
  IngestSource *source;
  GString *heard;
  uint64_t submitted, results;
  unsigned barriers, resumes;
} Probe;

static void
on_result (const IngestResult *result, void *data)
{
  static const char letters[] = {
    [STORE_ADDED] = 'a',   [STORE_DUPLICATE] = 'd', [STORE_SUPERSEDED] = 's',
    [STORE_DELETED] = 'k', [STORE_EXPIRED] = 'x',   [STORE_EPHEMERAL] = 'e',
  };
  Probe *probe = data;

  g_assert_cmpuint (result->tag, ==, probe->results++);
  if (result->error != NULL) {
    g_string_append_c (probe->heard, result->write_failed ? 'W' : 'I');
    return;
  }
  g_string_append_c (probe->heard, letters[result->outcome]);
  if (probe->role == INGEST_CLIENT && result->outcome == STORE_ADDED)
    g_assert_true (fixture_has (probe->fixture, result->event));
}

static void
on_resume (void *data)
{
  Probe *probe = data;

  g_assert_false (ingest_source_is_full (probe->source));
  probe->resumes++;
}

static void
on_barrier (const GError *error, void *data)
{
  Probe *probe = data;

  g_string_append_c (probe->heard, error == NULL ? '|' : '!');
  probe->barriers++;
}

static Probe *
probe_new (Fixture *fixture, IngestRole role)
{
  static const IngestSourceFuncs funcs = { on_result, on_resume, NULL };
  Probe *probe = g_new (Probe, 1);
  Provenance from = { role == INGEST_RELAY ? ORIGIN_RELAY : ORIGIN_LOCAL, role == INGEST_RELAY };

  *probe = (Probe){ fixture, role, .heard = g_string_new (NULL) };
  probe->source = ingest_source_new (fixture->ingest, role, from, &funcs, probe);
  return probe;
}

static void
probe_free (Probe *probe)
{
  ingest_source_free (probe->source);
  g_string_free (probe->heard, true);
  g_free (probe);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Probe, probe_free)

static void
give (Probe *probe, Event *event)
{
  ingest_source_submit (probe->source, event, probe->submitted++);
}

static void
give_copies (Probe *probe, const GPtrArray *events, unsigned start, unsigned end)
{
  for (unsigned i = start; i < end; i++)
    give (probe, event_copy (events->pdata[i]));
}

static void
settle (Probe *probe)
{
  unsigned before = probe->barriers;

  ingest_source_barrier (probe->source, on_barrier, probe, NULL);
  ingest_source_hurry (probe->source);
  RUN_UNTIL (probe->barriers > before);
}

static size_t
times_heard (const Probe *probe, char letter)
{
  size_t count = 0;

  for (const char *at = probe->heard->str; *at != '\0'; at++)
    count += *at == letter;
  return count;
}

static Event *
note (int64_t created_at)
{
  return test_event (KIND_NOTE, 1, created_at, "", NULL);
}

static Event *
forged (Event *event)
{
  event->sig[63] ^= 1;
  return event;
}

static void
test_outcomes (Fixture *fixture)
{
  g_autoptr (Probe) client = probe_new (fixture, INGEST_CLIENT);
  Event *altered = note (2);

  altered->created_at++;
  give (client, note (1));
  give (client, note (1));
  give (client, altered);
  give (client, forged (note (4)));
  give (client, note (G_MAXUINT32));
  give (client, test_event (KIND_PROFILE, 1, 20, "", NULL));
  give (client, test_event (KIND_PROFILE, 1, 10, "", NULL));
  give (client, test_event (KIND_PROFILE, 1, 10, "", NULL));
  give (client, test_event (KIND_NOTE, 1, 10, "", "[['expiration','11']]"));
  give (client, test_event (20001, 1, 10, "", NULL));
  give (client, forged (test_event (20001, 1, 10, "", NULL)));
  RUN_UNTIL (client->results == client->submitted);
  g_assert_cmpstr (client->heard->str, ==, "adIIIassxeI");

  IngestStatus status = ingest_get_status (fixture->ingest);
  g_assert_cmpuint (status.added, ==, 2);
  g_assert_cmpuint (status.duplicates, ==, 1);
  g_assert_cmpuint (status.declined, ==, 4);
  g_assert_cmpuint (status.invalid, ==, 4);
  g_assert_cmpuint (status.queued_events + status.queued_bytes, ==, 0);
}

static void
test_forgery_with_a_real_id (Fixture *fixture)
{
  g_autoptr (Probe) liar = probe_new (fixture, INGEST_RELAY);
  g_autoptr (Probe) honest = probe_new (fixture, INGEST_RELAY);
  g_autoptr (Event) real = note (1);

  ingest_source_set_backlog (liar->source, true);
  give (liar, forged (event_copy (real)));
  give (liar, forged (event_copy (real)));
  give (honest, event_copy (real));
  settle (honest);
  g_assert_cmpstr (liar->heard->str, ==, "II");
  g_assert_cmpstr (honest->heard->str, ==, "a|");
  g_assert_true (fixture_has (fixture, real));
}

static uint64_t
signatures_checked (Fixture *fixture)
{
  IngestStatus status = ingest_get_status (fixture->ingest);

  return status.signatures_batched + status.signatures_single;
}

static void
test_copies_are_verified_once (Fixture *fixture)
{
  g_autoptr (GPtrArray) notes = make_notes (3000);
  g_autoptr (Probe) first = probe_new (fixture, INGEST_RELAY);
  g_autoptr (Probe) second = probe_new (fixture, INGEST_RELAY);

  ingest_source_set_backlog (first->source, true);
  g_assert_true (ingest_get_status (fixture->ingest).bulk);
  for (unsigned i = 0; i < notes->len; i++) {
    give_copies (first, notes, i, i + 1);
    give_copies (second, notes, i, i + 1);
  }
  RUN_UNTIL (second->results == second->submitted);
  settle (second);
  g_assert_cmpuint (times_heard (first, 'a'), ==, 3000);
  g_assert_cmpuint (times_heard (second, 'd'), ==, 3000);
  g_assert_cmpuint (fixture_count (fixture), ==, 3000);
  g_assert_cmpuint (ingest_get_status (fixture->ingest).signatures_batched, >, 0);
  /* A pair that straddles two batches may be checked twice. */
  uint64_t checked = signatures_checked (fixture);
  g_assert_cmpuint (checked, <, 3100);

  give_copies (first, notes, 0, notes->len);
  settle (first);
  g_assert_cmpuint (signatures_checked (fixture), ==, checked);
}

static void
test_bad_signature_in_a_batch (Fixture *fixture)
{
  g_autoptr (GPtrArray) notes = make_notes (4000);
  g_autoptr (Probe) liar = probe_new (fixture, INGEST_RELAY);
  g_autoptr (Probe) honest = probe_new (fixture, INGEST_RELAY);

  forged (notes->pdata[400]);
  ingest_source_set_backlog (liar->source, true);
  give_copies (liar, notes, 0, 500);
  RUN_UNTIL (liar->results == liar->submitted);
  settle (liar);
  g_assert_cmpint (liar->heard->str[400], ==, 'I');
  g_assert_cmpuint (fixture_count (fixture), ==, 499);

  /* From here on its events spoil nobody's batch. */
  uint64_t batched = ingest_get_status (fixture->ingest).signatures_batched;
  for (unsigned i = 500; i < 4000; i += 100) {
    give (liar, forged (event_copy (notes->pdata[i])));
    give_copies (honest, notes, i, i + 100);
  }
  RUN_UNTIL (honest->results == honest->submitted);
  settle (honest);
  g_assert_cmpuint (times_heard (honest, 'a'), ==, 3500);
  g_assert_cmpuint (ingest_get_status (fixture->ingest).signatures_batched, >, batched + 1750);
}

static void
test_bulk_needs_no_prompting (Fixture *fixture)
{
  g_autoptr (Probe) relay = probe_new (fixture, INGEST_RELAY);

  ingest_source_set_backlog (relay->source, true);
  for (unsigned page = 1; page <= 2; page++) {
    give (relay, note (page));
    ingest_source_barrier (relay->source, on_barrier, relay, NULL);
    RUN_UNTIL (relay->barriers == page);
    g_assert_cmpuint (fixture_count (fixture), ==, page);
  }
}

static void
assert_pauses_and_resumes (Fixture *fixture, const Event *event, uint64_t most)
{
  g_autoptr (Probe) client = probe_new (fixture, INGEST_CLIENT);

  while (!ingest_source_is_full (client->source) && client->submitted <= most)
    give (client, event_copy (event));
  g_assert_cmpuint (client->submitted, <=, most);
  RUN_UNTIL (client->resumes == 1);
  settle (client);
  g_assert_cmpuint (client->results, ==, client->submitted);
}

static void
test_queue_bounds (Fixture *fixture)
{
  g_autofree char *content = g_strnfill (1000000, 'x');
  g_autoptr (Event) small = note (1);
  g_autoptr (Event) big = test_event (KIND_REACTION, 1, 1, content, NULL);

  assert_pauses_and_resumes (fixture, small, 4096);
  assert_pauses_and_resumes (fixture, big, 9);
}

static void
test_failed_write (Fixture *fixture)
{
  g_autoptr (GPtrArray) notes = make_notes (300);
  g_autoptr (Probe) client = probe_new (fixture, INGEST_CLIENT);
  g_autoptr (Probe) relay = probe_new (fixture, INGEST_RELAY);

  fail_writes (true);
  give (client, note (1));
  give (client, note (1));
  give (client, forged (note (2)));
  give (client, test_event (20001, 1, 10, "", NULL));
  settle (client);
  g_assert_cmpstr (client->heard->str, ==, "WWIe!");
  g_assert_nonnull (strstr (ingest_get_status (fixture->ingest).write_error->message, "too large"));

  give_copies (relay, notes, 0, notes->len);
  ingest_source_barrier (relay->source, on_barrier, relay, NULL);
  RUN_UNTIL (relay->results > 0);
  settle (client);
  g_assert_cmpuint (relay->barriers, ==, 0);
  g_assert_cmpuint (fixture_count (fixture), ==, 0);

  fail_writes (false);
  RUN_UNTIL (relay->barriers == 1);
  g_assert_cmpuint (times_heard (relay, 'a'), ==, notes->len);
  g_assert_cmpuint (times_heard (relay, '|'), ==, 1);
  g_assert_true (fixture_has (fixture, notes->pdata[notes->len - 1]));
  g_assert_null (ingest_get_status (fixture->ingest).write_error);
}

/* Here it is adding that fails, once the writer can hold no more. */
static void
test_relay_is_held_while_writes_fail (Fixture *fixture)
{
  g_autofree char *content = g_strnfill (1000000, 'x');
  g_autoptr (Probe) relay = probe_new (fixture, INGEST_RELAY);

  fail_writes (true);
  while (!ingest_source_is_full (relay->source))
    give (relay, test_event (KIND_REACTION, 1, (int64_t) relay->submitted, content, NULL));
  RUN_UNTIL (ingest_get_status (fixture->ingest).write_error != NULL);
  g_assert_cmpuint (relay->results, <, relay->submitted);

  fail_writes (false);
  settle (relay);
  g_assert_cmpuint (times_heard (relay, 'a'), ==, relay->submitted);
  g_assert_cmpuint (fixture_count (fixture), ==, relay->submitted);
}

static void
test_stop_drains (Fixture *fixture)
{
  g_autoptr (GPtrArray) notes = make_notes (2000);
  g_autoptr (Probe) relay = probe_new (fixture, INGEST_RELAY);

  ingest_source_set_backlog (relay->source, true);
  give_copies (relay, notes, 0, notes->len);
  ingest_source_barrier (relay->source, on_barrier, relay, NULL);
  g_assert_true (ingest_stop (fixture->ingest, NULL));
  g_assert_true (g_str_has_suffix (relay->heard->str, "a|"));
  g_assert_cmpuint (fixture_count (fixture), ==, notes->len);

  /* What comes too late is not claimed to be on disk. */
  give (relay, note (1));
  ingest_source_barrier (relay->source, on_barrier, relay, NULL);
  ingest_stop (fixture->ingest, NULL);
  g_assert_true (g_str_has_suffix (relay->heard->str, "a|!"));
}

static void
test_stop_while_writes_fail (Fixture *fixture)
{
  g_autoptr (Probe) relay = probe_new (fixture, INGEST_RELAY);
  g_autoptr (GError) error = NULL;

  fail_writes (true);
  give (relay, note (1));
  ingest_source_barrier (relay->source, on_barrier, relay, NULL);
  g_assert_false (ingest_stop (fixture->ingest, &error));
  g_assert_nonnull (error);
  g_assert_true (g_str_has_suffix (relay->heard->str, "!"));
}

static void
set_flag (void *flag)
{
  *(bool *) flag = true;
}

static void
test_source_freed_in_flight (Fixture *fixture)
{
  Probe *gone = probe_new (fixture, INGEST_CLIENT);
  bool destroyed = false;

  give (gone, note (1));
  ingest_source_barrier (gone->source, NULL, &destroyed, set_flag);
  probe_free (gone);
  RUN_UNTIL (destroyed);
  g_assert_cmpuint (fixture_count (fixture), ==, 1);
}

static bool
add_a_note (StoreWriter *writer, G_GNUC_UNUSED void *data, GError **error)
{
  g_autoptr (Event) event = note (7);
  StoreOutcome outcome;

  return store_writer_add (writer, event_verify (event, NULL), (Provenance){ ORIGIN_LOCAL, 0 },
                           &outcome, error);
}

static bool
refuse (G_GNUC_UNUSED StoreWriter *writer, G_GNUC_UNUSED void *data, GError **error)
{
  return roost_fail (error, ROOST_ERROR_DENIED, "no");
}

static void
on_commit (const GError *error, void *probe)
{
  g_string_append_c (((Probe *) probe)->heard, error == NULL ? 'C' : 'F');
}

static void
test_tasks_and_hooks (Fixture *fixture)
{
  g_autoptr (Probe) client = probe_new (fixture, INGEST_CLIENT);

  ingest_add_commit_hook (fixture->ingest, on_commit, client);
  give (client, note (1));
  RUN_UNTIL (client->results == 1);
  ingest_run_task (fixture->ingest, add_a_note, on_barrier, client);
  RUN_UNTIL (client->barriers == 1);
  g_assert_cmpuint (fixture_count (fixture), ==, 2);

  ingest_remove_commit_hook (fixture->ingest, on_commit, client);
  ingest_run_task (fixture->ingest, refuse, on_barrier, client);
  RUN_UNTIL (client->barriers == 2);
  g_assert_cmpstr (client->heard->str, ==, "CaC|!");
}

/* All roles at once, in random steps, with the disk failing now and then. */
static void
test_random_mix (Fixture *fixture)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GPtrArray) notes = make_notes (4000);
  Probe *probes[4];

  for (size_t i = 0; i < G_N_ELEMENTS (probes); i++)
    probes[i] = probe_new (fixture, MIN (i, INGEST_RELAY));
  for (unsigned sent = 0; sent < notes->len; sent += 40) {
    Probe *probe = probes[g_rand_int_range (random, 0, G_N_ELEMENTS (probes))];
    bool failing = g_rand_int_range (random, 0, 10) == 0;

    /* The disk starts to fail between commits, or the test would differ from run to run. */
    fail_writes (false);
    for (size_t i = 0; failing && i < G_N_ELEMENTS (probes); i++)
      settle (probes[i]);
    fail_writes (failing);
    ingest_source_set_backlog (probe->source, g_rand_boolean (random));
    give_copies (probe, notes, sent, sent + 40);
    give_copies (probes[3], notes, sent, sent + 40);
    if (probe->role != INGEST_RELAY && g_rand_boolean (random))
      settle (probe);
  }
  fail_writes (false);
  for (size_t i = 0; i < G_N_ELEMENTS (probes); i++) {
    settle (probes[i]);
    g_assert_cmpuint (probes[i]->results, ==, probes[i]->submitted);
    g_assert_cmpuint (times_heard (probes[i], 'I'), ==, 0);
    probe_free (probes[i]);
  }
  g_assert_cmpuint (fixture_count (fixture), ==, notes->len);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fixture_add_test ("/pipeline/outcomes", test_outcomes);
  fixture_add_test ("/pipeline/forgery-with-a-real-id", test_forgery_with_a_real_id);
  fixture_add_test ("/pipeline/copies-are-verified-once", test_copies_are_verified_once);
  fixture_add_test ("/pipeline/bad-signature-in-a-batch", test_bad_signature_in_a_batch);
  fixture_add_test ("/pipeline/bulk-needs-no-prompting", test_bulk_needs_no_prompting);
  fixture_add_test ("/pipeline/queue-bounds", test_queue_bounds);
  fixture_add_test ("/pipeline/failed-write", test_failed_write);
  fixture_add_test ("/pipeline/relay-is-held", test_relay_is_held_while_writes_fail);
  fixture_add_test ("/pipeline/stop-drains", test_stop_drains);
  fixture_add_test ("/pipeline/stop-while-writes-fail", test_stop_while_writes_fail);
  fixture_add_test ("/pipeline/source-freed-in-flight", test_source_freed_in_flight);
  fixture_add_test ("/pipeline/tasks-and-hooks", test_tasks_and_hooks);
  fixture_add_test ("/pipeline/random-mix", test_random_mix);
  return g_test_run ();
}
