/* Both names of each call are defined here, so neither may be an alias for the other. */
#undef _FILE_OFFSET_BITS

#include "tests/unit/store/faulty-disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
  SECTOR = 512,
};

/* A file or a folder. Its descriptor stays open, so that its inode is not used again. */
typedef struct {
  int fd;
  bool is_folder;
  GByteArray *durable;
  GHashTable *dirty_sectors;
  GHashTable *durable_names; /* Node by name */
} Node;

static struct {
  bool is_watching;
  FaultPlan plan;
  unsigned steps;
  GHashTable *nodes; /* by inode */
  Node *root;
} disk;

static void
node_free (void *data)
{
  Node *node = data;
  close (node->fd);
  g_byte_array_unref (node->durable);
  g_hash_table_unref (node->dirty_sectors);
  g_hash_table_unref (node->durable_names);
  g_free (node);
}

static GHashTable *
names_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static Node *
node_at (const char *path)
{
  struct stat file;
  g_assert_cmpint (stat (path, &file), ==, 0);
  Node *node = g_hash_table_lookup (disk.nodes, GSIZE_TO_POINTER (file.st_ino));
  if (node == NULL) {
    node = g_new (Node, 1);
    *node = (Node){ open (path, O_RDONLY), S_ISDIR (file.st_mode), g_byte_array_new (),
                    g_hash_table_new (NULL, NULL), names_new () };
    g_hash_table_insert (disk.nodes, GSIZE_TO_POINTER (file.st_ino), node);
  }
  return node;
}

static Node *
node_of (int fd)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  return node_at (path);
}

static GHashTable *
current_names (const Node *folder)
{
  GHashTable *names = names_new ();
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", folder->fd);
  g_autoptr (GDir) listing = g_dir_open (path, 0, NULL);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;) {
    g_autofree char *child = g_build_filename (path, name, NULL);
    if (!g_str_has_suffix (name, "lock")) /* closing one would drop the program's locks */
      g_hash_table_insert (names, g_strdup (name), node_at (child));
  }
  return names;
}

/* Brings @bytes to the file's size, with all of its dirty sectors or a random choice of them. */
static void
apply_dirty (const Node *node, GByteArray *bytes, GRand *random)
{
  size_t known = bytes->len, size = (size_t) lseek (node->fd, 0, SEEK_END);
  if (random != NULL && size > known && g_rand_boolean (random))
    size = (size_t) g_rand_int_range (random, (int) known, (int) size);
  g_byte_array_set_size (bytes, (unsigned) size);
  if (size > known)
    memset (bytes->data + known, 0, size - known);

  for (size_t at = 0; at < size; at += SECTOR)
    if (g_hash_table_contains (node->dirty_sectors, GSIZE_TO_POINTER (at / SECTOR)) &&
        (random == NULL || g_rand_int_range (random, 0, 4) != 0))
      g_assert_cmpint (pread (node->fd, bytes->data + at, MIN (SECTOR, size - at), (off_t) at), >,
                       0);
}

void
faulty_disk_look_away (void (*func) (void *data), void *data)
{
  disk.is_watching = false;
  func (data);
  disk.is_watching = true;
}

/* Returns whether this step is to fail, having set errno. */
static bool
step_fails (void)
{
  if (!disk.is_watching)
    return false;
  if (disk.plan.before_step != NULL)
    faulty_disk_look_away (disk.plan.before_step, disk.plan.data);
  errno = disk.plan.failure;
  return ++disk.steps == disk.plan.failing_step;
}

ssize_t
pwrite (int fd, const void *buf, size_t n, off_t offset)
{
  bool fails = step_fails ();
  size_t size = fails ? n / 2 : n;
  ssize_t written = syscall (SYS_pwrite64, fd, buf, size, offset);
  for (size_t sector = (size_t) offset / SECTOR;
       disk.is_watching && sector * SECTOR < (size_t) offset + size; sector++)
    g_hash_table_add (node_of (fd)->dirty_sectors, GSIZE_TO_POINTER (sector));

  errno = disk.plan.failure;
  return fails ? -1 : written;
}

ssize_t
pwrite64 (int fd, const void *buf, size_t n, off64_t offset)
{
  return pwrite (fd, buf, n, offset);
}

/* LMDB seeks, then writes a run of pages with this. */
ssize_t
writev (int fd, const struct iovec *iovec, int count)
{
  if (!disk.is_watching)
    return syscall (SYS_writev, fd, iovec, count);

  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  for (int i = 0; i < count; i++)
    g_byte_array_append (bytes, iovec[i].iov_base, (unsigned) iovec[i].iov_len);
  return pwrite (fd, bytes->data, bytes->len, lseek (fd, 0, SEEK_CUR));
}

int
fsync (int fd)
{
  bool fails = step_fails ();
  if (!disk.is_watching)
    return 0;

  Node *node = node_of (fd);
  if (!fails && node->is_folder) {
    g_hash_table_unref (node->durable_names);
    node->durable_names = current_names (node);
  } else if (!fails) {
    apply_dirty (node, node->durable, NULL);
  }
  g_hash_table_remove_all (node->dirty_sectors);

  errno = disk.plan.failure;
  return fails ? -1 : 0;
}

int
fdatasync (int fildes)
{
  return fsync (fildes);
}

int
rename (const char *old, const char *new)
{
  return step_fails () ? -1 : renameat (AT_FDCWD, old, AT_FDCWD, new);
}

int
link (const char *from, const char *to)
{
  return step_fails () ? -1 : linkat (AT_FDCWD, from, AT_FDCWD, to, 0);
}

int
unlink (const char *name)
{
  return step_fails () ? -1 : unlinkat (AT_FDCWD, name, 0);
}

void
faulty_disk_start (const char *directory, const FaultPlan *plan)
{
  disk.plan = *plan;
  disk.steps = 0;
  disk.nodes = g_hash_table_new_full (NULL, NULL, NULL, node_free);
  disk.root = node_at (directory);
  disk.is_watching = true;
}

unsigned
faulty_disk_stop (void)
{
  disk.is_watching = false;
  g_clear_pointer (&disk.nodes, g_hash_table_unref);
  return disk.steps;
}

static void
write_image (const Node *node, const char *path, GRand *random)
{
  if (!node->is_folder) {
    g_autoptr (GByteArray) bytes = g_byte_array_new ();
    g_byte_array_append (bytes, node->durable->data, node->durable->len);
    if (random != NULL)
      apply_dirty (node, bytes, random);
    g_assert_true (g_file_set_contents_full (path, (const char *) bytes->data, bytes->len,
                                             G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return;
  }

  g_assert_cmpint (g_mkdir_with_parents (path, 0700), ==, 0);
  g_autoptr (GHashTable) names = random != NULL && g_rand_boolean (random)
                                     ? current_names (node)
                                     : g_hash_table_ref (node->durable_names);
  GHashTableIter iter;
  void *name, *child;
  for (g_hash_table_iter_init (&iter, names); g_hash_table_iter_next (&iter, &name, &child);) {
    g_autofree char *child_path = g_build_filename (path, name, NULL);
    write_image (child, child_path, random);
  }
}

void
faulty_disk_cut_power (const char *directory, GRand *random)
{
  write_image (disk.root, directory, random);
}
