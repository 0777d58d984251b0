#include "tests/unit/ingest/fixture.h"

#include <signal.h>
#include <sys/resource.h>

#include "store/event/kinds.h"

static void
run_test (const void *data)
{
  void (*test) (Fixture *) = data;
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  Fixture fixture = { scratch, ingest_new (scratch->writer) };

  test (&fixture);
  fail_writes (false);
  ingest_free (fixture.ingest);
}

void
fixture_add_test (const char *path, void (*test) (Fixture *fixture))
{
  g_test_add_data_func (path, test, run_test);
}

bool
fixture_has (Fixture *fixture, const Event *event)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (fixture->scratch->store, NULL);
  const Event *found = NULL;

  g_assert_true (snapshot_find (snapshot, &event->id, &found, NULL));
  return found != NULL && memcmp (found->sig, event->sig, sizeof event->sig) == 0;
}

uint64_t
fixture_count (Fixture *fixture)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (fixture->scratch->store, NULL);

  return snapshot_get_stats (snapshot).events;
}

void
fail_writes (bool failing)
{
  struct rlimit limit;

  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  limit.rlim_cur = failing ? 0 : limit.rlim_max;
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));
}

GPtrArray *
make_notes (unsigned count)
{
  GPtrArray *notes = event_list_new ();

  for (unsigned i = 0; i < count; i++)
    g_ptr_array_add (notes, test_event (KIND_NOTE, i % 50, 1000 + i, "a note", NULL));
  return notes;
}
