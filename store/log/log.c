#include "store/log/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#ifdef HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#include "store/system/disk.h"
#include "store/verify/entropy.h"

#define MAGIC "ROOSTLOG"

/* The same in every format, so that a newer log can be told from a damaged one. */
typedef struct {
  char magic[8];
  uint64_t format;
  uint64_t salt;
  uint64_t checksum;
} LogHeader;

G_STATIC_ASSERT (sizeof (LogHeader) == LOG_FIRST_OFFSET);

static uint64_t
header_checksum (const LogHeader *header)
{
  return XXH3_64bits (header, offsetof (LogHeader, checksum));
}

bool
log_create (const char *path, GError **error)
{
  LogHeader header = { .format = LOG_FORMAT };
  memcpy (header.magic, MAGIC, sizeof header.magic);
  if (!entropy_fill (&header.salt, sizeof header.salt, error))
    return false;
  header.checksum = header_checksum (&header);

  int fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return roost_fail_errno (error, errno, "cannot make %s", path);

  bool written = (disk_write (fd, &header, sizeof header, 0) && fdatasync (fd) == 0) ||
                 roost_fail_errno (error, errno, "cannot write %s", path);
  close (fd);
  return written;
}

static bool
open_and_map (Log *log, const char *path, bool writable, GError **error)
{
  log->fd = open (path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  if (log->fd < 0)
    return roost_fail_errno (error, errno, "cannot open %s", path);

  LogHeader header = { 0 };
  if (pread (log->fd, &header, sizeof header, 0) < 0)
    return roost_fail_errno (error, errno, "cannot read %s", path);
  log->salt = header.salt;
  log->header_is_intact = header.checksum == header_checksum (&header);
  if (log->header_is_intact && header.format > LOG_FORMAT)
    return record_refuse_newer (error);

  uint64_t size;
  if (!log_get_file_size (log, &size, error))
    return false;
  log->capacity = disk_map_size ();
  if (size > log->capacity)
    return roost_fail (error, ROOST_ERROR_LIMIT, "%s is larger than ROOST_RESERVE_GIB", path);

  void *map = mmap (NULL, log->capacity, PROT_READ, MAP_SHARED, log->fd, 0);
  if (map == MAP_FAILED)
    return roost_fail_errno (error, errno, "cannot map %s (try a lower ROOST_RESERVE_GIB)", path);
  log->map = map;
  return true;
}

Log *
log_open (const char *path, bool writable, GError **error)
{
  g_autoptr (Log) log = g_new0 (Log, 1);
  return open_and_map (log, path, writable, error) ? g_steal_pointer (&log) : NULL;
}

void
log_free (Log *log)
{
  if (log->map != NULL)
    munmap ((void *) log->map, log->capacity);
  if (log->fd >= 0)
    close (log->fd);
  g_free (log);
}

bool
log_get_file_size (const Log *log, uint64_t *out, GError **error)
{
  struct stat file;
  if (fstat (log->fd, &file) != 0)
    return roost_fail_errno (error, errno, "cannot read the size of the event log");
  *out = (uint64_t) file.st_size;
  return true;
}

uint32_t
log_checksum (const Log *log, const RecordHead *record, uint64_t offset)
{
  /* The seed is secret and differs at each offset, so bytes in an event cannot pass for a record.
   * The size is covered by being the length of what is hashed. */
  size_t skipped = offsetof (RecordHead, type);
  uint64_t hash = XXH3_64bits_withSeed ((const uint8_t *) record + skipped, record->size - skipped,
                                        log->salt ^ offset);
#ifdef HAVE_XXH_DISPATCH
  /* Debian 12's xxHash leaves the wide registers in use, which makes later SSE code, such as a
   * search, four times slower. */
  if (__builtin_cpu_supports ("avx"))
    __asm__ volatile("vzeroupper");
#endif
  return (uint32_t) hash;
}

bool
log_report_damage (uint64_t offset, GError **error)
{
  return roost_fail (error, ROOST_ERROR_CORRUPT,
                     "the event log is damaged at byte %" PRIu64
                     "; `roost reindex` keeps all that is whole",
                     offset);
}

uint64_t
log_skip_intact (const Log *log, uint64_t offset, uint64_t end)
{
  for (const RecordHead *record; (record = log_read (log, offset, end)) != NULL;)
    offset += record->size;
  return offset;
}
