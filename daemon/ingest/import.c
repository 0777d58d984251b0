#include "daemon/ingest/import.h"

#include <gio/gunixinputstream.h>
#include <sys/stat.h>

#include "daemon/ingest/framer.h"

#define READ_BYTES (512 << 10)
#define PROGRESS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

/* How files that are not UTF-8 text begin. */
#define MAGIC_BYTES 2
static const struct {
  char magic[MAGIC_BYTES + 1];
  const char *reason;
} unreadable[] = {
  { "\x1f\x8b", "compressed with gzip; try: zcat FILE | roost import -" },
  { "\x28\xb5", "compressed with zstd; try: zstdcat FILE | roost import -" },
  { "\xfd\x37", "compressed with xz; try: xzcat FILE | roost import -" },
  { "BZ", "compressed with bzip2; try: bzcat FILE | roost import -" },
  { "PK", "a zip archive; try: unzip -p FILE | roost import -" },
  { "\xff\xfe", "UTF-16, not UTF-8; try: iconv -f UTF-16 -t UTF-8 FILE | roost import -" },
  { "\xfe\xff", "UTF-16, not UTF-8; try: iconv -f UTF-16 -t UTF-8 FILE | roost import -" },
};

/* Reference-counted: by its owner, and by a read that is under way. */
struct Import {
  Ingest *ingest;
  IngestSource *source; /* NULL once the import has ended */
  const ImportFuncs *funcs;
  void *data;

  GInputStream *input;
  GCancellable *cancellable;
  bool reading; /* a read is under way, or none is to follow */
  char buffer[READ_BYTES + 1];
  char magic[MAGIC_BYTES];
  Framer *framer;
  GError *input_error;

  ImportSummary *summary;
  uint64_t bytes_read, pieces, results;
  int64_t next_progress;
};

static void read_more (void *data);
static void on_commit (const GError *error, void *data);

static void
import_clear (void *data)
{
  Import *import = data;

  g_object_unref (import->input);
  g_object_unref (import->cancellable);
  framer_free (import->framer);
  g_clear_error (&import->input_error);
  import_summary_free (import->summary);
}

static void
import_release (Import *import)
{
  g_rc_box_release_full (import, import_clear);
}

static void
detach (Import *import)
{
  if (import->source == NULL)
    return;
  g_cancellable_cancel (import->cancellable);
  ingest_remove_commit_hook (import->ingest, on_commit, import);
  g_clear_pointer (&import->source, ingest_source_free);
}

void
import_free (Import *import)
{
  if (import == NULL)
    return;
  detach (import);
  import_release (import);
}

static void
finish (const GError *error, void *data)
{
  Import *import = g_rc_box_acquire (data);

  detach (import);
  if (error == NULL)
    import->summary->bytes_done = import->bytes_read;
  import->funcs->done (import->summary, error != NULL ? error : import->input_error, import->data);
  import_release (import);
}

static void
on_commit (const GError *error, void *data)
{
  if (error != NULL)
    finish (error, data);
}

static void
count_outcome (ImportSummary *summary, StoreOutcome outcome)
{
  summary->added += outcome == STORE_ADDED;
  summary->duplicates += outcome == STORE_DUPLICATE;
  summary->superseded += outcome == STORE_SUPERSEDED;
  summary->deleted += outcome == STORE_DELETED;
  summary->expired += outcome == STORE_EXPIRED;
  summary->ephemeral += outcome == STORE_EPHEMERAL;
}

static void
report_progress (Import *import)
{
  int64_t now = g_get_monotonic_time ();
  ImportSummary *summary = import->summary;

  if (import->funcs->progress == NULL || now < import->next_progress)
    return;
  import->next_progress = now + PROGRESS_INTERVAL;

  double share = (double) import->results / (double) import->pieces;
  summary->bytes_done = MAX (summary->bytes_done, (uint64_t) (share * (double) import->bytes_read));
  import->funcs->progress (summary, import->data);
}

static void
on_result (const IngestResult *result, void *data)
{
  Import *import = data;

  if (result->write_failed) {
    finish (result->error, import);
    return;
  }
  if (result->error != NULL)
    import_summary_reject (import->summary, result->tag, result->error->message);
  else
    count_outcome (import->summary, result->outcome);
  import->results++;
  report_progress (import);
}

static void
on_piece (Text text, uint64_t line, void *data)
{
  Import *import = data;

  import->pieces++;
  ingest_source_submit_text (import->source, text, line);
}

static void
on_problem (const char *reason, uint64_t line, void *data)
{
  Import *import = data;

  import_summary_reject (import->summary, line, reason);
}

static bool
check_magic (Import *import, size_t length, GError **error)
{
  size_t have = import->bytes_read;

  if (have >= MAGIC_BYTES)
    return true;
  memcpy (import->magic + have, import->buffer, MIN (length, MAGIC_BYTES - have));
  for (size_t i = 0; i < G_N_ELEMENTS (unreadable); i++)
    if (memcmp (import->magic, unreadable[i].magic, MAGIC_BYTES) == 0)
      return roost_fail (error, ROOST_ERROR_UNSUPPORTED, "the input is %s", unreadable[i].reason);
  return true;
}

static void
take_input (Import *import, size_t length)
{
  if (length > 0 && check_magic (import, length, &import->input_error)) {
    import->bytes_read += length;
    import->buffer[length] = '\0';
    framer_feed (import->framer, (Text){ import->buffer, length });
    import->reading = false;
    read_more (import);
    return;
  }
  if (import->input_error == NULL)
    framer_finish (import->framer);
  ingest_source_barrier (import->source, finish, import, NULL);
  ingest_source_hurry (import->source);
}

static void
on_read (GObject *input, GAsyncResult *result, void *data)
{
  Import *import = data;
  g_autoptr (GError) error = NULL;
  gssize length = g_input_stream_read_finish (G_INPUT_STREAM (input), result, &error);

  if (length < 0)
    roost_set_error (&import->input_error, ROOST_ERROR_IO, "cannot read the input: %s",
                     error->message);
  if (import->source != NULL)
    take_input (import, MAX (length, 0));
  import_release (import);
}

static void
read_more (void *data)
{
  Import *import = data;

  if (import->reading || ingest_source_is_full (import->source))
    return;
  import->reading = true;
  g_input_stream_read_async (import->input, import->buffer, READ_BYTES, G_PRIORITY_DEFAULT,
                             import->cancellable, on_read, g_rc_box_acquire (import));
}

Import *
import_start (Ingest *ingest, int fd, const ImportFuncs *funcs, void *data)
{
  static const IngestSourceFuncs source_funcs = { on_result, read_more, framer_parse };
  static const FramerFuncs framer_funcs = { on_piece, on_problem };
  Import *import = g_rc_box_new0 (Import);
  struct stat info;

  import->ingest = ingest;
  import->funcs = funcs;
  import->data = data;
  import->input = g_unix_input_stream_new (fd, true);
  import->cancellable = g_cancellable_new ();
  import->framer = framer_new (&framer_funcs, import);
  import->summary = import_summary_new ();
  if (fstat (fd, &info) == 0 && S_ISREG (info.st_mode))
    import->summary->bytes_total = info.st_size;

  import->source = ingest_source_new (ingest, INGEST_IMPORT, (Provenance){ ORIGIN_LOCAL, 0 },
                                      &source_funcs, import);
  ingest_source_set_backlog (import->source, true);
  ingest_add_commit_hook (ingest, on_commit, import);
  read_more (import);
  return import;
}
