/* The few things that the store asks of the file system. */
#pragma once

#include <stdint.h>

#include "store/error.h"

/* Writes all of @bytes at @offset. Sets errno on failure. */
bool disk_write (int fd, const void *bytes, size_t size, uint64_t offset);

/* Makes @directory and its parents, for the user alone. */
bool disk_make_directory (const char *directory, GError **error);

/* Makes the names in @directory survive a power loss. */
bool disk_sync_directory (const char *directory, GError **error);

/* Fails with ROOST_ERROR_NO_SPACE unless the disk that holds @path has @bytes free. */
bool disk_check_room (const char *path, uint64_t bytes, GError **error);

/* The address space to reserve for a log or for indexes, and so the most that either can hold:
 * 128 GiB, or ROOST_RESERVE_GIB where that much cannot be had (valgrind, ulimit -v). */
size_t disk_map_size (void);
