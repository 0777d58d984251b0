/* The composite keys of the indexes, and their one encoder.
 *
 * Each index is a sorted set of keys of one width: big-endian fields, one after another. A digest
 * or a hint can fit the wrong event, so every hit is confirmed against its record. */
#pragma once

#include "store/event/tags.h"
#include "store/log/small-records.h"

typedef enum {
  KEYS_ID,      /* digest · offset */
  KEYS_TIME,    /* rank · offset · kind · author hint */
  KEYS_KIND,    /* kind · rank · offset · author hint */
  KEYS_AUTHOR,  /* digest · kind · rank · offset */
  KEYS_TAG,     /* digest · rank · offset · kind · author hint */
  KEYS_DEAD,    /* offset: the events that are in the log and in none of the sets above */
  KEYS_MARK,    /* offset · mark · relay */
  KEYS_ARRIVAL, /* reversed arrival · offset, for one event in every few */
  KEY_TABLE_COUNT,
} KeyTable;

/* The sets before this one hold the keys of events. */
#define KEY_EVENT_TABLE_COUNT KEYS_DEAD

typedef enum {
  FIELD_DIGEST, /* of an id, an author or a tag */
  FIELD_KIND,
  FIELD_RANK,
  FIELD_OFFSET,
  FIELD_AUTHOR_HINT,
  FIELD_MARK,
  FIELD_RELAY,
  FIELD_REVERSED_ARRIVAL,
  KEY_FIELD_COUNT,
  FIELD_ANY = KEY_FIELD_COUNT, /* in no table, so that its span starts at 0 */
} KeyField;

typedef struct {
  uint64_t of[KEY_FIELD_COUNT];
} KeyFields;

/* Room for the widest key, and for the encoder to store eight bytes at its last field. */
typedef struct {
  uint8_t bytes[32];
} Key;

/* Where a field lies in a key. The width is 0 if the table has no such field. */
typedef struct {
  uint8_t start, width;
} KeySpan;

const char *key_table_name (KeyTable table);
size_t key_table_width (KeyTable table);
KeySpan key_table_span (KeyTable table, KeyField field);

/* Takes from @fields those that @table has. */
Key key_encode (KeyTable table, const KeyFields *fields);

static inline uint64_t
key_decode (const uint8_t *key, KeySpan span)
{
  uint64_t value = 0;
  memcpy ((uint8_t *) &value + sizeof value - span.width, key + span.start, span.width);
  return GUINT64_FROM_BE (value);
}

/* Ranks rise in NIP-01 order: reversed time, then the first four bytes of the id. Events that share
 * a rank must still be ordered by their whole ids. */
static inline uint64_t
key_rank (int64_t created_at, const EventId *id)
{
  uint32_t reversed_time = UINT32_MAX - (uint32_t) CLAMP (created_at, 0, UINT32_MAX);
  return (uint64_t) reversed_time << 32 | key_decode (id->bytes, (KeySpan){ 0, 4 });
}

/* Of an id or an author: the last bytes, as proof of work and vanity keys make the first alike. */
static inline uint64_t
key_digest (const Bytes32 *value)
{
  return key_decode (value->bytes, (KeySpan){ 24, 8 });
}

/* Under this digest KEYS_TAG lists the events that expire, with that time in place of a rank. */
#define KEY_DIGEST_EXPIRY 0

uint64_t key_digest_tag (uint64_t salt, char letter, TagValue value);

static inline KeyFields
key_fields_of_mark (const Mark *mark)
{
  return (KeyFields){
    { [FIELD_OFFSET] = mark->offset, [FIELD_MARK] = mark->type, [FIELD_RELAY] = mark->relay }
  };
}

/* Calls @func for each key that finds @event. A repeated tag gives the same key again. */
typedef void (*KeyFunc) (KeyTable table, const Key *key, void *data);
void key_foreach (const Event *event, uint64_t offset, uint64_t salt, KeyFunc func, void *data);
