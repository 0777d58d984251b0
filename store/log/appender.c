#include "store/log/appender.h"

#include <errno.h>
#include <unistd.h>

#include "store/system/disk.h"

enum {
  MAX_UNSYNCED_BYTES = 16 << 20,
  /* More than one group of appends can need: the facts of the largest deletion request. */
  CAPACITY_MARGIN = 64 << 20,
  MEND_CHUNK_BYTES = 1 << 20,
};

struct Appender {
  const Log *log;
  uint64_t synced;
  GByteArray *unsynced;
};

Appender *
appender_new (const Log *log, uint64_t length)
{
  Appender *appender = g_new (Appender, 1);
  *appender = (Appender){ log, length, g_byte_array_new () };
  return appender;
}

void
appender_free (Appender *appender)
{
  g_byte_array_unref (appender->unsynced);
  g_free (appender);
}

static bool
fail_to_write (GError **error)
{
  return roost_fail_errno (error, errno, "cannot write the event log");
}

bool
appender_mend (const Log *log, uint64_t synced, uint64_t length, GError **error)
{
  if (ftruncate (log->fd, (off_t) length) != 0)
    return fail_to_write (error);

  for (uint64_t offset = synced; offset < length; offset += MEND_CHUNK_BYTES) {
    size_t size = MIN (length - offset, MEND_CHUNK_BYTES);
    g_autofree void *copy = g_memdup2 (log->map + offset, size);
    if (!disk_write (log->fd, copy, size, offset))
      return fail_to_write (error);
  }
  return fdatasync (log->fd) == 0 || fail_to_write (error);
}

uint64_t
appender_get_length (const Appender *appender)
{
  return appender->synced + appender->unsynced->len;
}

void
appender_skip (Appender *appender, size_t size)
{
  g_assert (appender->unsynced->len == 0);
  appender->synced += size;
}

static bool
write_and_sync (Appender *appender, GError **error)
{
  GByteArray *unsynced = appender->unsynced;
  for (size_t at = 0; at < unsynced->len;) {
    RecordHead *record = (RecordHead *) (unsynced->data + at);
    record->checksum = log_checksum (appender->log, record, appender->synced + at);
    at += record->size;
  }

  int fd = appender->log->fd;
  if (!disk_write (fd, unsynced->data, unsynced->len, appender->synced) || fdatasync (fd) != 0)
    return fail_to_write (error);
  appender->synced += unsynced->len;
  g_byte_array_set_size (unsynced, 0);
  return true;
}

bool
appender_make_room (Appender *appender, GError **error)
{
  if (appender_get_length (appender) + CAPACITY_MARGIN > appender->log->capacity)
    return roost_fail (error, ROOST_ERROR_NO_SPACE,
                       "the event log has reached its largest size; raise ROOST_RESERVE_GIB");
  return appender->unsynced->len < MAX_UNSYNCED_BYTES || write_and_sync (appender, error);
}

RecordHead *
appender_append (Appender *appender, const RecordHead *record)
{
  size_t at = appender->unsynced->len;
  g_byte_array_append (appender->unsynced, (const uint8_t *) record, record->size);
  return (RecordHead *) (appender->unsynced->data + at);
}

bool
appender_sync (Appender *appender, GError **error)
{
  if (appender->unsynced->len > 0 && !write_and_sync (appender, error))
    return false;

  /* An idle writer holds no buffer. */
  g_byte_array_unref (appender->unsynced);
  appender->unsynced = g_byte_array_new ();
  return true;
}
