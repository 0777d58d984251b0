#include "store/system/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
  DEFAULT_RESERVE_GIB = 128,
  MAX_RESERVE_GIB = 1024, /* an index key has 40 bits for an offset */
};

bool
disk_write (int fd, const void *bytes, size_t size, uint64_t offset)
{
  for (size_t done = 0; done < size;) {
    ssize_t written = TEMP_FAILURE_RETRY (
        pwrite (fd, (const char *) bytes + done, size - done, (off_t) (offset + done)));
    if (written < 0)
      return false;
    done += (size_t) written;
  }
  return true;
}

bool
disk_make_directory (const char *directory, GError **error)
{
  if (g_mkdir_with_parents (directory, 0700) != 0)
    return roost_fail_errno (error, errno, "cannot make %s", directory);
  return true;
}

bool
disk_sync_directory (const char *directory, GError **error)
{
  int fd = open (directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0)
    return roost_fail_errno (error, errno, "cannot open %s", directory);

  bool synced = fsync (fd) == 0 || roost_fail_errno (error, errno, "cannot sync %s", directory);
  close (fd);
  return synced;
}

bool
disk_check_room (const char *path, uint64_t bytes, GError **error)
{
  struct statvfs disk;
  if (statvfs (path, &disk) != 0)
    return roost_fail_errno (error, errno, "cannot tell the free space at %s", path);

  uint64_t available = (uint64_t) disk.f_bavail * disk.f_frsize;
  if (available >= bytes)
    return true;

  g_autofree char *needed = g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *left = g_format_size_full (available, G_FORMAT_SIZE_IEC_UNITS);
  return roost_fail_errno (error, ENOSPC, "%s is needed at %s, and %s is free", needed, path, left);
}

size_t
disk_map_size (void)
{
  const char *setting = g_getenv ("ROOST_RESERVE_GIB");
  guint64 gib = DEFAULT_RESERVE_GIB;
  if (setting != NULL && !g_ascii_string_to_unsigned (setting, 10, 1, MAX_RESERVE_GIB, &gib, NULL))
    g_warning ("ROOST_RESERVE_GIB must be a number from 1 to %d", MAX_RESERVE_GIB);
  return (size_t) gib << 30;
}
