/* The sample's people and notes, as script.ini has them. The script is part of the program, so a
 * mistake in it is a bug, and aborts. */
#pragma once

#include "store/verify/sign.h"

/* One group of the file, such as [note welcome]. */
typedef struct {
  const char *type;
  const char *name;
  GHashTable *values;
  SigningKey *key; /* of a person */
} Part;

typedef struct Script Script;

Script *script_load (void);
void script_free (Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Script, script_free)

/* The parts (Part *) of @type, in order. The caller unrefs the array. */
GPtrArray *script_list (const Script *script, const char *type);

/* NULL if there is none. */
const Part *script_find (const Script *script, const char *type, const char *name);

/* There must be one. */
const Part *script_get (const Script *script, const char *type, const char *name);

/* The parts of the people in the list @key of @part, which may be absent. */
GPtrArray *script_list_people (const Script *script, const Part *part, const char *key);

/* NULL or 0 if not given. */
const char *part_text (const Part *part, const char *key);
int part_number (const Part *part, const char *key);

Hex32 part_pubkey_hex (const Part *person);
