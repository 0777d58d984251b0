#include "store/system/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
  FULL_DISK_BYTES = 1 << 20,
  LMDB_READER_BYTES = 64,
  LMDB_LOCK_HEADER_BYTES = 128,
};

bool
environment_prepare_lock (const char *path, unsigned readers, GError **error)
{
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    return roost_fail_errno (error, errno, "cannot open %s", path);

  /* Some file systems refuse this when they are full, even if the blocks are there already. */
  off_t size = LMDB_LOCK_HEADER_BYTES + (off_t) readers * LMDB_READER_BYTES;
  struct stat file;
  bool has_blocks = fstat (fd, &file) == 0 && file.st_blocks * S_BLKSIZE >= size;
  int failure = has_blocks ? 0 : posix_fallocate (fd, 0, size);
  close (fd);
  return failure == 0 || roost_fail_errno (error, failure, "cannot make %s", path);
}

int
environment_get_fd (MDB_env *env)
{
  int fd = -1;
  mdb_env_get_fd (env, &fd);
  return fd;
}

int
environment_open (const char *path, const EnvironmentShape *shape, MDB_env **out)
{
  MDB_env *env;
  int result = mdb_env_create (&env);
  if (result != MDB_SUCCESS)
    return result;

  /* These fail only on an environment that is open already. */
  mdb_env_set_mapsize (env, shape->map_size);
  mdb_env_set_maxreaders (env, shape->readers);
  mdb_env_set_maxdbs (env, shape->tables);
  result = mdb_env_open (env, path, shape->flags | MDB_NOTLS, 0600);

  /* LMDB lets child processes inherit this descriptor. */
  if (result == MDB_SUCCESS && fcntl (environment_get_fd (env), F_SETFD, FD_CLOEXEC) != 0)
    result = errno;

  if (result == MDB_SUCCESS)
    *out = env;
  else
    mdb_env_close (env);
  return result;
}

int
environment_begin (MDB_env *env, bool write, MDB_txn **out)
{
  if (!write) {
    int result = mdb_txn_begin (env, NULL, MDB_RDONLY, out);
    if (result != MDB_READERS_FULL)
      return result;
  }
  mdb_reader_check (env, NULL);
  return mdb_txn_begin (env, NULL, write ? 0 : MDB_RDONLY, out);
}

static int
explain_eio (int fd)
{
  struct statvfs disk;
  if (fstatvfs (fd, &disk) == 0 && (uint64_t) disk.f_bavail * disk.f_frsize < FULL_DISK_BYTES)
    return ENOSPC;

  struct rlimit limit;
  struct stat file;
  bool is_at_limit = getrlimit (RLIMIT_FSIZE, &limit) == 0 && fstat (fd, &file) == 0 &&
                     (rlim_t) file.st_size >= limit.rlim_cur;
  return is_at_limit ? EFBIG : EIO;
}

int
environment_commit (MDB_txn *txn)
{
  MDB_env *env = mdb_txn_env (txn);
  int result = mdb_txn_commit (txn);
  return result == EIO ? explain_eio (environment_get_fd (env)) : result;
}
