/* The user's changes to the settings and to user state. Each waits for the disk, so they are made
 * one after another in a thread of their own. Main thread only; all arguments are copied. */
#pragma once

#include "daemon/config/paths.h"
#include "store/state/lists.h"

typedef struct Edits Edits;

typedef enum {
  EDIT_SETTING,
  EDIT_LIST,
  EDIT_MEMORY, /* what the reader remembers for its next start */
} EditTarget;

/* Called after each change; @error is NULL if it was made. */
typedef void (*EditedFunc) (EditTarget target, const GError *error, void *data);

/* @paths and @state must outlive the result. */
Edits *edits_new (const Paths *paths, State *state, EditedFunc edited, void *data);
void edits_free (Edits *edits);

/* Returns once every change so far is on disk. */
void edits_flush (Edits *edits);

/* A NULL @value brings the default back. */
void edits_set_setting (Edits *edits, const char *name, const char *value);

/* For a setting that is a list. */
void edits_list_setting (Edits *edits, const char *name, const char *item, bool present);

void edits_list (Edits *edits, StateList list, const char *item, bool present);

void edits_save_position (Edits *edits, const char *feed, const EventPosition *position);

void edits_remember (Edits *edits, const char *key, int value);
int edits_recall (Edits *edits, const char *key, int fallback);
