/* The things that are pulled and kept up to date, and the filters that ask for them. */
#pragma once

#include "store/filter/filter.h"

/* In order of precedence: each tells us more about where to look for the later ones. */
typedef enum {
  TOPIC_OWN_LISTS, /* all of the account's, which stay live even where the next cannot */
  TOPIC_PROFILE,   /* a person's profile, follow list and relay list */
  TOPIC_NOTES,     /* what a person posts */
  TOPIC_MENTIONS,  /* what others address to the account */
  TOPIC_COMMENTS,  /* comments anywhere below its notes (NIP-22) */
  TOPIC_MIRROR,    /* all that a filter of the user's matches */
  TOPIC_COUNT,
} Topic;

/* Lists are wanted however old they are, and are never evicted. */
static inline bool
topic_is_lists (Topic topic)
{
  return topic == TOPIC_OWN_LISTS || topic == TOPIC_PROFILE;
}

/* As it is saved. */
const char *topic_name (Topic topic);

/* For any topic but a mirror, about @count people. It has no times and no limit. */
Filter *topic_filter (Topic topic, const Pubkey *people, size_t count);

/* The name under which the positions of a mirror are kept. */
Bytes32 topic_mirror_key (const Filter *mirror);
