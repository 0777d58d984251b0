#include "daemon/session/match-index.h"

#include <xxhash.h>

/* A key is a hash of one of these, or of a tag's letter, and a value. A collision only costs a
 * needless candidate. */
enum {
  FIELD_NONE,
  FIELD_ID,
  FIELD_AUTHOR,
  FIELD_KIND,
};

typedef struct {
  GList link; /* in the GQueue of its key; its data is the MatchEntries */
  unsigned key;
} Entry;

struct MatchEntries {
  void *owner;
  uint64_t last_search; /* the one that found it last */
  size_t count;
  Entry items[];
};

struct MatchIndex {
  GHashTable *queues; /* key -> GQueue */
  uint64_t search;
};

static unsigned
make_key (int field, const void *value, size_t size)
{
  return (unsigned) XXH3_64bits_withSeed (value, size, field);
}

MatchIndex *
match_index_new (void)
{
  MatchIndex *index = g_new0 (MatchIndex, 1);

  index->queues = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return index;
}

void
match_index_free (MatchIndex *index)
{
  g_hash_table_unref (index->queues);
  g_free (index);
}

static void
add_key (GArray *keys, int field, const void *value, size_t size)
{
  unsigned key = make_key (field, value, size);

  g_array_append_val (keys, key);
}

static void
add_keys (GArray *keys, const Filter *filter)
{
  const TagCondition *tag = NULL;

  for (size_t i = 0; i < filter->tag_count; i++)
    if (tag == NULL || filter->tags[i].count < tag->count)
      tag = &filter->tags[i];

  if (filter->ids != NULL) {
    for (size_t i = 0; i < filter->ids->count; i++)
      add_key (keys, FIELD_ID, &filter->ids->items[i], sizeof (EventId));
  } else if (filter->authors != NULL && (tag == NULL || filter->authors->count <= tag->count)) {
    for (size_t i = 0; i < filter->authors->count; i++)
      add_key (keys, FIELD_AUTHOR, &filter->authors->items[i], sizeof (Pubkey));
  } else if (tag != NULL) {
    for (size_t i = 0; i < tag->count; i++)
      add_key (keys, tag->letter, tag->values[i].data, tag->values[i].length);
  } else if (filter->kinds != NULL) {
    for (size_t i = 0; i < filter->kinds->count; i++)
      add_key (keys, FIELD_KIND, &filter->kinds->items[i], sizeof (uint16_t));
  } else {
    add_key (keys, FIELD_NONE, NULL, 0);
  }
}

MatchEntries *
match_index_add (MatchIndex *index, const GPtrArray *filters, void *owner)
{
  g_autoptr (GArray) keys = g_array_new (false, false, sizeof (unsigned));

  for (unsigned i = 0; i < filters->len; i++)
    add_keys (keys, filters->pdata[i]);

  MatchEntries *entries = g_malloc (sizeof (MatchEntries) + keys->len * sizeof (Entry));
  *entries = (MatchEntries){ .owner = owner, .count = keys->len };

  for (unsigned i = 0; i < keys->len; i++) {
    unsigned key = g_array_index (keys, unsigned, i);
    GQueue *queue = g_hash_table_lookup (index->queues, GUINT_TO_POINTER (key));

    if (queue == NULL) {
      queue = g_new0 (GQueue, 1);
      g_hash_table_insert (index->queues, GUINT_TO_POINTER (key), queue);
    }
    entries->items[i] = (Entry){ .link.data = entries, .key = key };
    g_queue_push_tail_link (queue, &entries->items[i].link);
  }
  return entries;
}

void
match_index_remove (MatchIndex *index, MatchEntries *entries)
{
  for (size_t i = 0; i < entries->count; i++) {
    void *key = GUINT_TO_POINTER (entries->items[i].key);
    GQueue *queue = g_hash_table_lookup (index->queues, key);

    g_queue_unlink (queue, &entries->items[i].link);
    if (queue->length == 0)
      g_hash_table_remove (index->queues, key);
  }
  g_free (entries);
}

static void
collect (MatchIndex *index, int field, const void *value, size_t size, GPtrArray *owners)
{
  const GQueue *queue =
      g_hash_table_lookup (index->queues, GUINT_TO_POINTER (make_key (field, value, size)));

  for (const GList *link = queue != NULL ? queue->head : NULL; link != NULL; link = link->next) {
    MatchEntries *entries = link->data;

    if (entries->last_search != index->search)
      g_ptr_array_add (owners, entries->owner);
    entries->last_search = index->search;
  }
}

void
match_index_find (MatchIndex *index, const Event *event, GPtrArray *owners)
{
  Tag tag;

  index->search++;
  g_ptr_array_set_size (owners, 0);

  collect (index, FIELD_NONE, NULL, 0, owners);
  collect (index, FIELD_ID, &event->id, sizeof event->id, owners);
  collect (index, FIELD_AUTHOR, &event->pubkey, sizeof event->pubkey, owners);
  collect (index, FIELD_KIND, &event->kind, sizeof event->kind, owners);
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);) {
    char letter = tag_letter (&tag);

    if (letter != 0)
      collect (index, letter, tag.value.data, tag.value.length, owners);
  }
}
