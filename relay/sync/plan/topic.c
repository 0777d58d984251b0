#include "relay/sync/plan/topic.h"

#include "store/event/kinds.h"
#include "store/verify/sha256.h"

enum {
  MAX_KINDS = 8
};

static const struct {
  const char *name;
  size_t kind_count;
  uint16_t kinds[MAX_KINDS];
} topics[TOPIC_COUNT] = {
  [TOPIC_OWN_LISTS] = { "own-lists",
                        6,
                        { KIND_FOLLOW_LIST, KIND_RELAY_LIST, KIND_MUTE_LIST, KIND_BOOKMARK_LIST,
                          KIND_BLOCKED_RELAYS, KIND_FOLLOW_SET } },
  [TOPIC_PROFILE] = { "profile", 3, { KIND_PROFILE, KIND_FOLLOW_LIST, KIND_RELAY_LIST } },
  [TOPIC_NOTES] = { "notes",
                    8,
                    { KIND_NOTE, KIND_DELETION, KIND_REPOST, KIND_REACTION, KIND_GENERIC_REPOST,
                      KIND_VANISH, KIND_COMMENT, KIND_ARTICLE } },
  [TOPIC_MENTIONS] = { "mentions",
                       7,
                       { KIND_NOTE, KIND_REPOST, KIND_REACTION, KIND_GENERIC_REPOST, KIND_COMMENT,
                         KIND_ZAP_RECEIPT, KIND_ARTICLE } },
  [TOPIC_COMMENTS] = { "comments", 1, { KIND_COMMENT } },
  [TOPIC_MIRROR] = { "mirror", 0, { 0 } },
};

const char *
topic_name (Topic topic)
{
  return topics[topic].name;
}

Filter *
topic_filter (Topic topic, const Pubkey *people, size_t count)
{
  Filter *filter = filter_new ();
  filter_set_kinds (filter, topics[topic].kinds, topics[topic].kind_count);
  if (topic == TOPIC_MENTIONS || topic == TOPIC_COMMENTS)
    filter_set_tag_keys (filter, topic == TOPIC_MENTIONS ? 'p' : 'P', people, count);
  else
    filter_set_authors (filter, people, count);
  return filter;
}

Bytes32
topic_mirror_key (const Filter *mirror)
{
  g_autoptr (GString) json = g_string_new (NULL);
  filter_append_json (mirror, json);

  return sha256 (json->str, json->len);
}
