/* A stored value read as JSON, and the places in it that a path such as "a.b.0" names.
 *
 * A path's parts are the names of an object's members or the numbers of a list's items; "\." is a
 * dot inside a name. The path NULL is the whole document. */
#pragma once

#include "store/event/json-string.h"

enum {
  DOCUMENT_MAX_DEPTH = 64, /* of a path */
};

/* Borrowed from @document, which may be NULL; NULL if there is nothing at @path. */
json_t *document_get (json_t *document, const char *path);

/* Puts a reference to @value at @path, making the objects on the way; *@document may be NULL or be
 * replaced. A NULL @value removes what is there. Fails if the way leads through anything else. */
bool document_set (json_t **document, const char *path, json_t *value, GError **error);

/* Compact JSON, with numbers as short as keeps them exact. Fails for what is nested too deeply to
 * be read back. */
char *document_write (const json_t *document, GError **error);
