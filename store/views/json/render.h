/* The parts of the view commands' results, as JSON (docs/views.md). Only for this folder.
 *
 * A function that appends members puts a comma before each, unless it opens its object. */
#pragma once

#include "store/views/profile.h"
#include "store/views/timeline.h"

typedef struct {
  const Viewer *viewer;
  Snapshot *snapshot;
  const Timeline *timeline; /* may be NULL */
  bool wants_tokens;
  GString *json;
} Renderer;

/* Appends `"name":`. */
void render_key (GString *json, const char *name);

/* Each appends one member. A NULL string or an empty text appends nothing. */
void render_number (GString *json, const char *name, uint64_t value);
void render_switch (GString *json, const char *name, bool value);
void render_string (GString *json, const char *name, const char *value);
void render_pointer (GString *json, const char *name, const Pointer *pointer);

/* The members of an item: the event, its author, its counts and so on. */
bool render_item (const Renderer *renderer, const Event *event, GError **error);

/* The members of a person. */
void render_person (const Renderer *renderer, const Profile *profile);
