/* A log and its indexes, in a folder of their own.
 *
 * The store is the folder `generation-N` with the highest N. Compaction and reindexing fill a
 * folder of another name and rename it to the next N, which is the atomic switch. The writer
 * deletes the old log before it commits anything new, and by that readers know to move over. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "store/index/index.h"
#include "store/log/log.h"

/* Threads may share one, but only the writer publishes it. */
typedef struct {
  atomic_uint references;
  char *root; /* the store's folder */
  char *path;
  uint64_t number;  /* 0 until it is published */
  uint64_t opening; /* random; tells this opening from any other, even at the same address */
  ino_t log_inode;
  const volatile uint8_t *notice; /* not 0 once the log is about to be deleted; may be NULL */
  int64_t seen_at;                /* when the log was last looked for */
  Log *log;
  Index *index; /* NULL until generation_open_index() succeeds */
} Generation;

/* Sets @number to 0 if @root holds no store. */
bool generation_find_latest (const char *root, uint64_t *number, GError **error);

Generation *generation_open (const char *root, uint64_t number, bool writable, GError **error);

/* ROOST_ERROR_BAD_INDEX if the indexes are of no use, ROOST_ERROR_CORRUPT if the log is damaged at
 * its start or is shorter than they say. */
bool generation_open_index (Generation *generation, bool writable, GError **error);

/* Zeros if the indexes cannot tell. */
IndexSummary generation_get_summary (const Generation *generation);

/* An unpublished generation with empty indexes. Its log is empty too, or is the very file of
 * @share_log_with. It is deleted when its last reference goes. */
Generation *generation_create (const char *root, const Generation *share_log_with, GError **error);

Generation *generation_ref (Generation *generation);
void generation_unref (Generation *generation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Generation, generation_unref)

/* Makes @generation the store. Call generation_retire_older() before the next commit. */
bool generation_publish (Generation *generation, uint64_t number, GError **error);
bool generation_retire_older (const Generation *generation, GError **error);

/* Deletes what a crash left unpublished. Only for the holder of the writer's lock. */
bool generation_remove_unfinished (const char *root, GError **error);

/* Whether the writer has moved on. It asks the file system only if the writer has given notice, or
 * once a second in case the user has deleted the store. One thread at a time. */
bool generation_is_retired (Generation *generation);
