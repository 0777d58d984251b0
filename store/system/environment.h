/* LMDB environments, opened and used the same way for the indexes and for user state. Each function
 * that gives an int gives LMDB's result, for its caller to put into words. */
#pragma once

#include <lmdb.h>

#include "store/error.h"

typedef struct {
  size_t map_size;
  unsigned readers;
  unsigned tables; /* named ones */
  unsigned flags;  /* for mdb_env_open(); MDB_NOTLS is always added */
} EnvironmentShape;

/* Call it before opening. LMDB maps its lock file @path without giving it any blocks, which on a
 * full disk ends in SIGBUS. */
bool environment_prepare_lock (const char *path, unsigned readers, GError **error);

/* Sets @out only on success. */
int environment_open (const char *path, const EnvironmentShape *shape, MDB_env **out);

/* The descriptor of the data file; borrowed. */
int environment_get_fd (MDB_env *env);

/* Readers that died are forgotten first, where their slots or their old pages are wanted. */
int environment_begin (MDB_env *env, bool write, MDB_txn **out);

/* Takes @txn. LMDB reports any short write as EIO; this gives the errno of the likely cause. */
int environment_commit (MDB_txn *txn);
