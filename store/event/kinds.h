/* The event kinds that Roost knows, and NIP-01's ranges of kinds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  KIND_PROFILE = 0,
  KIND_NOTE = 1,
  KIND_FOLLOW_LIST = 3,
  KIND_DIRECT_MESSAGE = 4,
  KIND_DELETION = 5,
  KIND_REPOST = 6,
  KIND_REACTION = 7,
  KIND_GENERIC_REPOST = 16,
  KIND_VANISH = 62,
  KIND_GIFT_WRAP = 1059,
  KIND_COMMENT = 1111,
  KIND_ZAP_RECEIPT = 9735,
  KIND_MUTE_LIST = 10000,
  KIND_RELAY_LIST = 10002,
  KIND_BOOKMARK_LIST = 10003,
  KIND_BLOCKED_RELAYS = 10006,
  KIND_EPHEMERAL_GIFT_WRAP = 21059,
  KIND_AUTH = 22242,
  KIND_FOLLOW_SET = 30000,
  KIND_ARTICLE = 30023,
};

/* How much of one kind a store holds. */
typedef struct {
  uint16_t kind;
  uint64_t events;
  uint64_t bytes; /* in the log */
} KindTotal;

static inline bool
kind_is_replaceable (uint16_t kind)
{
  return kind == KIND_PROFILE || kind == KIND_FOLLOW_LIST || (kind >= 10000 && kind < 20000);
}

static inline bool
kind_is_ephemeral (uint16_t kind)
{
  return kind >= 20000 && kind < 30000;
}

static inline bool
kind_is_addressable (uint16_t kind)
{
  return kind >= 30000 && kind < 40000;
}
