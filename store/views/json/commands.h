/* The views as commands from JSON arguments to a JSON result (docs/views.md), for the socket's
 * ROOST messages and the CLI's --json. Any thread. */
#pragma once

#include <gio/gio.h>

#include "store/views/viewer.h"

typedef struct ThreadOutline ThreadOutline;

/* What one page leaves behind to spare the next some work. Starts as zeros; threads may share it.
 */
typedef struct {
  ThreadOutline *thread;
} ViewMemo;

void view_memo_clear (ViewMemo *memo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ViewMemo, view_memo_clear)

typedef struct {
  Viewer *viewer;
  Snapshot *snapshot;
  const json_t *arguments;   /* an object; NULL for none */
  GCancellable *cancellable; /* may be NULL */
  ViewMemo *memo;            /* likewise */
} ViewRequest;

typedef struct {
  /* The result is appended here: one object with no newline, or with @as_lines, JSON Lines: each
   * of a list's items, or else the one object. After a failure it is as it was. */
  GString *json;
  bool as_lines;

  /* Set to the "after" argument that gives the next page, or to "" on the last. */
  char next[96];
} ViewReply;

typedef struct ViewCommand ViewCommand;

enum {
  VIEW_DEFAULT_LIMIT = 50,
  VIEW_MAX_LIMIT = 1000,
};

/* NULL unless @name is one of feed, mentions, notes, hashtag, bookmarks, search, thread, note,
 * profile, people and follow-sets. */
const ViewCommand *view_command_find (const char *name);

/* The name of command number @index, or NULL past the last. */
const char *view_command_name (size_t index);

/* An unknown or malformed argument is a ROOST_ERROR_INVALID that names it. */
bool view_command_run (const ViewCommand *command, const ViewRequest *request, ViewReply *reply,
                       GError **error);
