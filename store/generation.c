#include "store/generation.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/system/disk.h"
#include "store/system/unix-time.h"

#define PUBLISHED_PREFIX "generation-"
#define UNFINISHED_PREFIX "unfinished-generation-"
#define LOG_NAME "events.log"
#define INDEX_NAME "index.mdb"
#define NOTICE_NAME "retired" /* one byte, which readers map */

static char *
published_path (const char *root, uint64_t number)
{
  return g_strdup_printf ("%s/" PUBLISHED_PREFIX "%" PRIu64, root, number);
}

/* 0 unless @name is that of a published generation. */
static uint64_t
number_of (const char *name)
{
  guint64 number = 0;
  if (g_str_has_prefix (name, PUBLISHED_PREFIX))
    g_ascii_string_to_unsigned (name + strlen (PUBLISHED_PREFIX), 10, 1, UINT64_MAX, &number, NULL);
  return number;
}

/* The names in @root; none if it does not exist. */
static GPtrArray *
list_names (const char *root, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (root, 0, NULL);
  if (folder == NULL && errno != ENOENT) {
    roost_set_errno (error, errno, "cannot read %s", root);
    return NULL;
  }

  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  return names;
}

static bool
write_notice (const char *folder, bool is_retired, GError **error)
{
  g_autofree char *path = g_build_filename (folder, NOTICE_NAME, NULL);
  int fd = open (path, O_WRONLY | O_CLOEXEC | (is_retired ? 0 : O_CREAT), 0600);
  bool written = (fd < 0 ? is_retired && errno == ENOENT : disk_write (fd, &is_retired, 1, 0)) ||
                 roost_fail_errno (error, errno, "cannot write %s", path);
  if (fd >= 0)
    close (fd);
  return written;
}

/* NULL if a power cut has lost it, as it is never synced. */
static const volatile uint8_t *
map_notice (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, NOTICE_NAME, NULL);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return NULL;
  void *map =
      lseek (fd, 0, SEEK_END) > 0 ? mmap (NULL, 1, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
  close (fd);
  return map != MAP_FAILED ? map : NULL;
}

/* Deletes only files that are ours, the log first, since that is what readers look for. */
static bool
remove_folder (const char *path, GError **error)
{
  static const char *const names[] = { LOG_NAME, INDEX_NAME, INDEX_NAME "-lock", NOTICE_NAME };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *file = g_build_filename (path, names[i], NULL);
    if (unlink (file) != 0 && errno != ENOENT)
      return roost_fail_errno (error, errno, "cannot delete %s", file);
  }
  rmdir (path); /* if something else is in it, the folder may stay */
  return true;
}

bool
generation_find_latest (const char *root, uint64_t *number, GError **error)
{
  g_autoptr (GPtrArray) names = list_names (root, error);
  if (names == NULL)
    return false;

  *number = 0;
  for (size_t i = 0; i < names->len; i++)
    *number = MAX (*number, number_of (names->pdata[i]));
  return true;
}

static Generation *
generation_new (const char *root, char *path, uint64_t number)
{
  Generation *generation = g_new0 (Generation, 1);
  generation->references = 1;
  generation->root = g_strdup (root);
  generation->path = path;
  generation->number = number;
  generation->opening = (uint64_t) g_random_int () << 32 | g_random_int ();
  return generation;
}

static bool
open_log (Generation *generation, bool writable, GError **error)
{
  g_autofree char *path = g_build_filename (generation->path, LOG_NAME, NULL);
  generation->log = log_open (path, writable, error);
  if (generation->log == NULL)
    return false;

  struct stat file;
  if (fstat (generation->log->fd, &file) != 0)
    return roost_fail_errno (error, errno, "cannot read %s", path);
  generation->log_inode = file.st_ino;
  return true;
}

Generation *
generation_open (const char *root, uint64_t number, bool writable, GError **error)
{
  g_autoptr (Generation) generation = generation_new (root, published_path (root, number), number);
  generation->notice = map_notice (generation->path);
  return open_log (generation, writable, error) ? g_steal_pointer (&generation) : NULL;
}

bool
generation_open_index (Generation *generation, bool writable, GError **error)
{
  g_autofree char *path = g_build_filename (generation->path, INDEX_NAME, NULL);
  generation->index = index_open (path, writable, error);

  g_auto (IndexTxn) txn = { 0 };
  IndexSummary summary;
  uint64_t size;
  if (generation->index == NULL || !index_begin_read (generation->index, &txn, error) ||
      !index_txn_get_summary (&txn, &summary, error) ||
      !log_get_file_size (generation->log, &size, error))
    return false;

  if (!generation->log->header_is_intact)
    return log_report_damage (0, error);
  if (summary.salt != generation->log->salt)
    return index_report_unreadable (error, "they belong to another log");
  return size >= summary.log_synced || log_report_damage (size, error);
}

IndexSummary
generation_get_summary (const Generation *generation)
{
  g_auto (IndexTxn) txn = { 0 };
  IndexSummary summary;
  return generation->index != NULL && index_begin_read (generation->index, &txn, NULL) &&
                 index_txn_get_summary (&txn, &summary, NULL)
             ? summary
             : (IndexSummary){ 0 };
}

static bool
make_log (const Generation *generation, const Generation *share_with, GError **error)
{
  g_autofree char *path = g_build_filename (generation->path, LOG_NAME, NULL);
  if (share_with == NULL)
    return log_create (path, error);

  g_autofree char *shared = g_build_filename (share_with->path, LOG_NAME, NULL);
  return link (shared, path) == 0 || roost_fail_errno (error, errno, "cannot link %s", shared);
}

Generation *
generation_create (const char *root, const Generation *share_log_with, GError **error)
{
  g_autofree char *path = g_build_filename (root, UNFINISHED_PREFIX "XXXXXX", NULL);
  if (g_mkdtemp_full (path, 0700) == NULL) {
    roost_set_errno (error, errno, "cannot make a folder in %s", root);
    return NULL;
  }

  g_autoptr (Generation) generation = generation_new (root, g_steal_pointer (&path), 0);
  if (!write_notice (generation->path, false, error) ||
      !make_log (generation, share_log_with, error) || !open_log (generation, true, error))
    return NULL;

  g_autofree char *index_path = g_build_filename (generation->path, INDEX_NAME, NULL);
  generation->index = index_create (index_path, generation->log->salt, error);
  return generation->index != NULL ? g_steal_pointer (&generation) : NULL;
}

Generation *
generation_ref (Generation *generation)
{
  generation->references++;
  return generation;
}

void
generation_unref (Generation *generation)
{
  if (--generation->references > 0)
    return;

  g_clear_pointer (&generation->index, index_free);
  g_clear_pointer (&generation->log, log_free);
  if (generation->notice != NULL)
    munmap ((void *) generation->notice, 1);
  if (generation->number == 0)
    remove_folder (generation->path, NULL); /* else the next writer does */
  g_free (generation->path);
  g_free (generation->root);
  g_free (generation);
}

bool
generation_publish (Generation *generation, uint64_t number, GError **error)
{
  if (!index_sync (generation->index, error) || !disk_sync_directory (generation->path, error))
    return false;

  g_autofree char *path = published_path (generation->root, number);
  if (rename (generation->path, path) != 0)
    return roost_fail_errno (error, errno, "cannot rename %s", generation->path);

  g_free (generation->path);
  generation->path = g_steal_pointer (&path);
  generation->number = number;
  return true;
}

/* Deletes the published generations below @number, or if that is 0 the unpublished ones. */
static bool
remove_folders (const char *root, uint64_t number, GError **error)
{
  g_autoptr (GPtrArray) names = list_names (root, error);
  for (size_t i = 0; names != NULL && i < names->len; i++) {
    const char *name = names->pdata[i];
    bool goes = number == 0 ? g_str_has_prefix (name, UNFINISHED_PREFIX)
                            : number_of (name) != 0 && number_of (name) < number;
    g_autofree char *path = g_build_filename (root, name, NULL);
    if (goes && !((number == 0 || write_notice (path, true, error)) && remove_folder (path, error)))
      return false;
  }
  return names != NULL;
}

bool
generation_retire_older (const Generation *generation, GError **error)
{
  return disk_sync_directory (generation->root, error) &&
         remove_folders (generation->root, generation->number, error);
}

bool
generation_remove_unfinished (const char *root, GError **error)
{
  return remove_folders (root, 0, error);
}

bool
generation_is_retired (Generation *generation)
{
  int64_t now = unix_time_now ();
  if (generation->notice != NULL && *generation->notice == 0 && now == generation->seen_at)
    return false;
  generation->seen_at = now;

  char path[PATH_MAX];
  struct stat file;
  g_strlcpy (path, generation->path, sizeof path);
  g_strlcat (path, "/" LOG_NAME, sizeof path);
  return stat (path, &file) != 0 || file.st_ino != generation->log_inode;
}
