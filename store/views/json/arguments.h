/* Reading the JSON arguments of a view command. An error names the argument. */
#pragma once

#include <jansson.h>

#include "store/text/pointer.h"

/* All checked; what was not given is NULL, false or the default. Texts borrow from the JSON. */
typedef struct {
  size_t limit;
  const char *after;
  const char *newer_than;
  const char *key;
  const char *id;
  const char *words;
  const char *hashtag;
  const char *set;
  const char *show;
  bool replies;
  bool tokens;
} ViewArguments;

/* @accepted names the arguments that may be given, each followed by a space, or by "! " if it must
 * be. @json may be NULL. */
bool view_arguments_read (const json_t *json, const char *accepted, ViewArguments *out,
                          GError **error);

/* The forms of "after" and "newer_than". Each leaves @out alone if @cursor is NULL. */
bool view_cursor_read_position (const char *name, const char *cursor, EventPosition *out,
                                GError **error);
bool view_cursor_read_id (const char *name, const char *cursor, EventId *out, GError **error);

typedef struct {
  char text[96];
} ViewCursor;

ViewCursor view_cursor_of_position (const EventPosition *position);
