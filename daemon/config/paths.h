/* Where Roost keeps things: in the XDG folders, or all in one folder that the user names. */
#pragma once

#include "store/error.h"

/* Every path is absolute. */
typedef struct {
  char *data_dir; /* the folder that the user named, or NULL */
  char *store;    /* the folder of the store and the user state */
  char *media;    /* the folder of cached images */
  char *settings; /* roost.conf */
  char *socket;   /* of any length: see daemon/client/unix-socket.h */
} Paths;

/* @data_dir is the value of --data-dir. If it is NULL, $ROOST_DATA_DIR is tried, and then the XDG
 * folders are used. Nothing is created. */
Paths *paths_new (const char *data_dir);
Paths *paths_copy (const Paths *paths);
void paths_free (Paths *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Paths, paths_free)

/* Makes the folder in which the file @path lies, and those above it, for this user alone. */
bool paths_make_parent (const char *path, GError **error);
