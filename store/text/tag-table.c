#include "store/text/tag-table.h"

#include "store/event/plain.h"
#include "store/text/shapes.h"

enum {
  MAX_EMOJI_URL_BYTES = 2048,
};

typedef struct {
  Text key;
  Text url;    /* of an emoji */
  Media media; /* of an `imeta` tag */
} Entry;

/* Trees, since an author could choose keys that all hash alike. */
struct TagTable {
  GArray *tags;
  GTree *media;
  GTree *emoji;
};

static int
compare_entries (const void *a, const void *b, G_GNUC_UNUSED void *data)
{
  return plain_compare (((const Entry *) a)->key, ((const Entry *) b)->key);
}

static const Entry *
find_entry (GTree *tree, Text key)
{
  return tree != NULL ? g_tree_lookup (tree, &(Entry){ .key = key }) : NULL;
}

static void
add_entry (GTree **tree, Entry entry)
{
  if (*tree == NULL)
    *tree = g_tree_new_full (compare_entries, NULL, g_free, NULL);
  if (find_entry (*tree, entry.key) == NULL) {
    Entry *copy = g_memdup2 (&entry, sizeof entry);
    g_tree_insert (*tree, copy, copy);
  }
}

static void
add_tag (TagTable *table, const Tag *tag)
{
  g_array_append_vals (table->tags, tag, 1);

  if (tag_value_is (tag->name, "imeta")) {
    Text url = media_tag_url (tag);
    add_entry (&table->media, (Entry){ .key = url, .media = media_describe (url, tag) });
  } else if (tag_value_is (tag->name, "emoji")) {
    Text url = plain_tag_text (tag_field (tag, 2));
    if (url.length <= MAX_EMOJI_URL_BYTES && shape_url (url) > 0)
      add_entry (&table->emoji, (Entry){ .key = plain_tag_text (tag->value), .url = url });
  }
}

TagTable *
tag_table_new (const Event *event)
{
  TagTable *table = g_new0 (TagTable, 1);
  table->tags = g_array_new (false, false, sizeof (Tag));
  if (event != NULL) {
    Tag tag;
    for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);)
      add_tag (table, &tag);
  }
  return table;
}

void
tag_table_free (TagTable *table)
{
  g_array_unref (table->tags);
  g_clear_pointer (&table->media, g_tree_unref);
  g_clear_pointer (&table->emoji, g_tree_unref);
  g_free (table);
}

Pointer
tag_table_get_pointer (const TagTable *table, size_t number)
{
  if (number >= table->tags->len)
    return (Pointer){ 0 };
  return pointer_from_tag (&g_array_index (table->tags, Tag, number));
}

Media
tag_table_get_media (const TagTable *table, Text url)
{
  const Entry *entry = find_entry (table->media, url);
  return entry != NULL ? entry->media : media_describe (url, NULL);
}

Text
tag_table_get_emoji (const TagTable *table, Text name)
{
  const Entry *entry = find_entry (table->emoji, name);
  return entry != NULL ? entry->url : text_of ("");
}
