#include "daemon/sync/host.h"

#include "daemon/sync/alarm.h"
#include "daemon/sync/channel.h"
#include "store/system/unix-time.h"
#include "store/verify/sign.h"
#include "store/views/note.h"

static Millis
now (SyncIo *io G_GNUC_UNUSED)
{
  return g_get_monotonic_time () / 1000;
}

static int64_t
unix_time (SyncIo *io G_GNUC_UNUSED)
{
  return unix_time_now ();
}

static double
draw (SyncIo *io G_GNUC_UNUSED)
{
  return g_random_double ();
}

static void
wake_at (SyncIo *io, Millis when)
{
  g_source_set_ready_time (((Host *) io)->alarm, when == MILLIS_NEVER ? -1 : when * 1000);
}

static bool
may_contact (SyncIo *io, const char *text, NamedBy named_by, GError **error)
{
  g_autoptr (Url) url = url_parse (text, URL_RELAY, error);
  return url != NULL &&
         policy_check_url (network_get_policy (((Host *) io)->network), url, named_by, error);
}

/* What cannot be read is as good as missing. */
static bool
holds (SyncIo *io, const Pointer *pointer)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (((Host *) io)->store, NULL);
  const Event *event = NULL;
  return snapshot != NULL && note_find (snapshot, pointer, &event, NULL) && event != NULL;
}

/* A new key each time, so that no two connections can be tied together by it. */
static bool
sign (SyncIo *io G_GNUC_UNUSED, Event *event)
{
  g_autoptr (SigningKey) key = signing_key_new_random (NULL);
  return key != NULL && event_sign (event, key) != NULL;
}

Host *
host_new (Store *store, State *state, Ingest *ingest, Network *network, void (*tick) (void *),
          void *data)
{
  Host *host = g_new (Host, 1);
  *host = (Host){
    .io = { .now = now,
            .unix_time = unix_time,
            .random = draw,
            .wake_at = wake_at,
            .may_contact = may_contact,
            .holds = holds,
            .sign = sign },
    .store = store,
    .state = state,
    .ingest = ingest,
    .network = network,
    .alarm = alarm_new (G_PRIORITY_DEFAULT, tick, data),
    .writer = worker_new (),
    .lister = worker_new (),
    .channels = g_ptr_array_new (),
    .stopping = g_cancellable_new (),
  };
  channel_fill_io (&host->io);
  return host;
}

void
host_stop (Host *host)
{
  g_cancellable_cancel (host->stopping);
  g_clear_pointer (&host->lister, worker_free);
  g_clear_pointer (&host->writer, worker_free);
}

void
host_free (Host *host)
{
  alarm_free (host->alarm);
  g_ptr_array_unref (host->channels);
  g_object_unref (host->stopping);
  g_free (host);
}

bool
host_has_unflushed (const Host *host)
{
  for (unsigned i = 0; i < host->channels->len; i++)
    if (channel_has_unflushed (host->channels->pdata[i]))
      return true;
  return false;
}

typedef struct {
  unsigned waiting;
  GError *error;
  IngestDoneFunc done;
  void *data;
} Flush;

static void
on_channel_flushed (const GError *error, void *data)
{
  Flush *flush = data;
  if (error != NULL && flush->error == NULL)
    flush->error = g_error_copy (error);
  if (--flush->waiting > 0)
    return;

  if (flush->done != NULL)
    flush->done (flush->error, flush->data);
  g_clear_error (&flush->error);
  g_free (flush);
}

bool
host_flush (Host *host, bool hurry, IngestDoneFunc done, void *data)
{
  if (!host_has_unflushed (host))
    return false;

  Flush *flush = g_new (Flush, 1);
  *flush = (Flush){ .done = done, .data = data };
  for (unsigned i = 0; i < host->channels->len; i++)
    flush->waiting += channel_flush (host->channels->pdata[i], hurry, on_channel_flushed, flush);
  return true;
}
