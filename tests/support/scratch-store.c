#include "tests/support/support.h"

ScratchStore *
scratch_store_new (void)
{
  g_autoptr (GError) error = NULL;
  ScratchStore *scratch = g_new0 (ScratchStore, 1);

  scratch->directory = scratch_dir_new ();
  scratch->writer = store_writer_open (scratch->directory, &error);
  g_assert_no_error (error);
  scratch->store = store_writer_get_store (scratch->writer);
  return scratch;
}

void
scratch_store_free (ScratchStore *scratch)
{
  if (scratch == NULL)
    return;
  g_clear_pointer (&scratch->writer, store_writer_free);
  scratch_dir_free (scratch->directory);
  g_free (scratch);
}

StoreOutcome
scratch_store_add (ScratchStore *scratch, const Event *event)
{
  g_autoptr (GError) error = NULL;
  const VerifiedEvent *verified = event_verify (event, &error);
  StoreOutcome outcome = STORE_ADDED;

  g_assert_no_error (error);
  store_writer_add (scratch->writer, verified, (Provenance){ ORIGIN_LOCAL, 0 }, &outcome, &error);
  g_assert_no_error (error);
  return outcome;
}

void
scratch_store_commit (ScratchStore *scratch)
{
  g_autoptr (GError) error = NULL;

  store_writer_commit (scratch->writer, &error);
  g_assert_no_error (error);
}

Snapshot *
scratch_store_snapshot (ScratchStore *scratch)
{
  g_autoptr (GError) error = NULL;

  scratch_store_commit (scratch);
  Snapshot *snapshot = store_snapshot (scratch->store, &error);
  g_assert_no_error (error);
  return snapshot;
}
