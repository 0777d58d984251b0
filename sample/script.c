#include "sample/script.h"

#include <gio/gio.h>

struct Script {
  GStringChunk *strings;
  GPtrArray *parts;
};

static void
part_free (void *data)
{
  Part *part = data;
  g_hash_table_unref (part->values);
  g_clear_pointer (&part->key, signing_key_free);
  g_free (part);
}

static Part *
part_read (GKeyFile *file, const char *group, GStringChunk *strings)
{
  g_auto (GStrv) words = g_strsplit (group, " ", 2);
  Part *part = g_new0 (Part, 1);
  part->type = g_string_chunk_insert (strings, words[0]);
  part->name = g_string_chunk_insert (strings, words[1]);
  part->values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);
  for (char **key = keys; *key != NULL; key++)
    g_hash_table_insert (part->values, g_string_chunk_insert (strings, *key),
                         g_key_file_get_string (file, group, *key, NULL));

  if (g_str_equal (part->type, "person")) {
    g_autofree char *seed = g_strconcat ("roost sample ", part->name, NULL);
    part->key = signing_key_new_from_seed (seed);
  }
  return part;
}

Script *
script_load (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GBytes) bytes = g_resources_lookup_data ("/roost/sample/script.ini", 0, &error);
  if (bytes == NULL || !g_key_file_load_from_bytes (file, bytes, G_KEY_FILE_NONE, &error))
    g_error ("the sample's script: %s", error->message);

  Script *script = g_new (Script, 1);
  script->strings = g_string_chunk_new (1024);
  script->parts = g_ptr_array_new_with_free_func (part_free);
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (char **group = groups; *group != NULL; group++)
    g_ptr_array_add (script->parts, part_read (file, *group, script->strings));
  return script;
}

void
script_free (Script *script)
{
  g_ptr_array_unref (script->parts);
  g_string_chunk_free (script->strings);
  g_free (script);
}

GPtrArray *
script_list (const Script *script, const char *type)
{
  GPtrArray *parts = g_ptr_array_new ();
  for (size_t i = 0; i < script->parts->len; i++) {
    Part *part = script->parts->pdata[i];
    if (g_str_equal (part->type, type))
      g_ptr_array_add (parts, part);
  }
  return parts;
}

const Part *
script_find (const Script *script, const char *type, const char *name)
{
  for (size_t i = 0; i < script->parts->len; i++) {
    const Part *part = script->parts->pdata[i];
    if (g_str_equal (part->type, type) && g_strcmp0 (part->name, name) == 0)
      return part;
  }
  return NULL;
}

const Part *
script_get (const Script *script, const char *type, const char *name)
{
  const Part *part = script_find (script, type, name);
  if (part == NULL)
    g_error ("the sample's script has no [%s %s]", type, name);
  return part;
}

GPtrArray *
script_list_people (const Script *script, const Part *part, const char *key)
{
  const char *list = part_text (part, key);
  g_auto (GStrv) names = g_strsplit (list != NULL ? list : "", ";", -1);
  GPtrArray *people = g_ptr_array_new ();
  for (char **name = names; *name != NULL; name++)
    g_ptr_array_add (people, (void *) script_get (script, "person", *name));
  return people;
}

const char *
part_text (const Part *part, const char *key)
{
  return g_hash_table_lookup (part->values, key);
}

int
part_number (const Part *part, const char *key)
{
  const char *text = part_text (part, key);
  return text != NULL ? (int) g_ascii_strtoll (text, NULL, 10) : 0;
}

Hex32
part_pubkey_hex (const Part *person)
{
  return bytes32_to_hex (signing_key_get_pubkey (person->key));
}
