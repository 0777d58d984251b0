#include "relay/sync/pull/positions.h"

#include "store/event/json-string.h"

enum {
  POSITIONS_VERSION = 1
};

static int
compare_spans (const Spans *a, const Spans *b)
{
  if (a->count != b->count)
    return a->count < b->count ? -1 : 1;
  return a->count > 0 ? memcmp (a->items, b->items, a->count * sizeof (Span)) : 0;
}

static int
compare_progress (const void *a, const void *b)
{
  const Subject *left = *(Subject *const *) a, *right = *(Subject *const *) b;
  if (left->topic != right->topic)
    return (int) left->topic - (int) right->topic;
  int order = compare_spans (&left->covered, &right->covered);
  return order != 0 ? order : compare_spans (&left->gaps, &right->gaps);
}

static json_t *
save_groups (const Subjects *subjects)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  GHashTableIter iter;
  void *item;
  for (g_hash_table_iter_init (&iter, subjects->all); g_hash_table_iter_next (&iter, &item, NULL);)
    if (((Subject *) item)->covered.count + ((Subject *) item)->gaps.count > 0)
      g_ptr_array_add (sorted, item);
  g_ptr_array_sort (sorted, compare_progress);

  json_t *groups = json_array ();
  json_t *keys = NULL;
  for (unsigned i = 0; i < sorted->len; i++) {
    const Subject *subject = sorted->pdata[i];
    if (i == 0 || compare_progress (&sorted->pdata[i - 1], &sorted->pdata[i]) != 0) {
      keys = json_array ();
      json_array_append_new (groups,
                             json_pack ("{ss so so so}", "topic", topic_name (subject->topic),
                                        "covered", spans_to_json (&subject->covered), "gaps",
                                        spans_to_json (&subject->gaps), "keys", keys));
    }
    json_array_append_new (keys, json_string (bytes32_to_hex (&subject->key).text));
  }
  return groups;
}

char *
positions_save (const Subjects *subjects, const RelayMemory *memory)
{
  g_autoptr (json_t) object = json_pack (
      "{si sI sI sb so}", "version", POSITIONS_VERSION, "swept_at", (json_int_t) memory->swept_at,
      "lacked_nip77_at", (json_int_t) memory->lacked_nip77_at, "has_nip77", memory->has_nip77,
      "groups", save_groups (subjects));
  return json_dumps (object, JSON_COMPACT);
}

static void
load_group (const json_t *group, Topic topic, Subjects *subjects)
{
  g_auto (Spans) covered = { 0 };
  g_auto (Spans) gaps = { 0 };
  spans_add_json (&covered, json_object_get (group, "covered"));
  spans_add_json (&gaps, json_object_get (group, "gaps"));

  const json_t *keys = json_object_get (group, "keys");
  for (size_t i = 0; i < json_array_size (keys); i++) {
    Bytes32 key;
    if (!json_string_bytes32 (json_array_get (keys, i), &key))
      continue;
    Subject *subject = subjects_get (subjects, topic, &key);
    spans_add_all (&subject->covered, &covered);
    spans_add_all (&subject->gaps, &gaps);
    spans_add_all (&subject->asked, &covered);
    spans_add_all (&subject->asked, &gaps);
  }
}

static int64_t
get_time (const json_t *object, const char *name)
{
  return CLAMP (json_integer_value (json_object_get (object, name)), 0, UINT32_MAX);
}

bool
positions_load (Text saved, Subjects *subjects, RelayMemory *memory, GError **error)
{
  g_autoptr (json_t) object = json_parse (saved, NULL);
  if (json_integer_value (json_object_get (object, "version")) > POSITIONS_VERSION)
    return roost_fail (error, ROOST_ERROR_UNSUPPORTED,
                       "the sync positions were saved by a newer version of Roost");

  *memory = (RelayMemory){ get_time (object, "swept_at"), get_time (object, "lacked_nip77_at"),
                           json_is_true (json_object_get (object, "has_nip77")) };

  const json_t *groups = json_object_get (object, "groups");
  for (size_t i = 0; i < json_array_size (groups); i++) {
    const json_t *group = json_array_get (groups, i);
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
      if (g_strcmp0 (json_string_value (json_object_get (group, "topic")), topic_name (topic)) == 0)
        load_group (group, topic, subjects);
  }
  return true;
}
