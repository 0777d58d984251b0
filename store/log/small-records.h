/* What the log holds besides events. */
#pragma once

#include "store/event/event.h"
#include "store/log/codec.h"

typedef enum {
  FACT_VERSION = 1,         /* the highest version that an address has had */
  FACT_ADDRESS_DELETED = 2, /* NIP-09: its versions up to a time are deleted */
  FACT_ID_DELETED = 3,      /* NIP-09 */
  FACT_VANISHED = 4,        /* NIP-62: all of the owner's events up to a time are gone */
} FactType;

/* What a fact is about. These bytes are also its key in the indexes. */
typedef struct {
  uint8_t type; /* FactType */
  Pubkey owner;
  Bytes32 target; /* an id, the digest of an address, or zeros */
} FactSubject;

G_STATIC_ASSERT (sizeof (FactSubject) == 65);

/* An effect that an event has on others (store/rules.h). It has a record of its own only when the
 * log does not hold that event. */
typedef struct {
  FactSubject subject;
  EventPosition source; /* the event that has this effect */
} Fact;

typedef enum {
  MARK_PINNED = 1,
  MARK_SEEN_ON = 2,
} MarkType;

/* Something that happened to an event after it was stored. */
typedef struct {
  uint64_t offset; /* of the event, in the same log */
  uint32_t relay;  /* for MARK_SEEN_ON; otherwise 0 */
  uint8_t type;    /* MarkType */
} Mark;

/* What the store remembers of events that have left the log. Each field only ever rises. */
typedef struct {
  uint64_t last_arrival; /* so that no number is used twice */
  int64_t evicted_until;
  int64_t damaged_at;
} Watermarks;

void watermarks_raise (Watermarks *watermarks, const Watermarks *to);

/* For a small record that holds Watermarks among its fields. */
void watermarks_transfer (Codec *codec, void *watermarks);

extern const SmallRecordType fact_record;
extern const SmallRecordType mark_record;
extern const SmallRecordType watermarks_record;

/* Any record of the log, decoded. */
typedef struct {
  RecordType type;
  union {
    const Event *event;
    Fact fact;
    Mark mark;
    Watermarks watermarks;
  };
} Record;

/* @head's size must be in bounds, as after log_read(). An event borrows from it. */
bool record_decode (const RecordHead *head, Record *out, GError **error);
