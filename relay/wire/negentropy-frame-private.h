/* The bytes of a negentropy frame (NIP-77, appendix): a version, then adjacent ranges. */
#pragma once

#include "store/event/event.h"

#define NEGENTROPY_VERSION 0x61
#define NEGENTROPY_INFINITY UINT64_MAX

enum {
  VARINT_MAX_BYTES = 10,
  /* The most that a range takes, apart from the ids in a list. */
  RANGE_MAX_BYTES = VARINT_MAX_BYTES + 1 + sizeof (EventId) + 1 + 16,
};

/* An event, or a bound between events. */
typedef struct {
  uint64_t timestamp;
  EventId id;
} NegentropyItem;

typedef struct {
  uint8_t bytes[16];
} Fingerprint;

typedef enum {
  RANGE_SKIP,
  RANGE_FINGERPRINT,
  RANGE_ID_LIST,
} RangeMode;

/* Points into the frame. */
typedef struct {
  NegentropyItem upper; /* exclusive */
  RangeMode mode;
  const Fingerprint *fingerprint;
  const EventId *ids;
  size_t id_count;
} Range;

typedef struct {
  const uint8_t *next, *end;
  NegentropyItem lower; /* of the next range */
} FrameReader;

typedef struct {
  GByteArray *bytes;
  uint64_t timestamp; /* of the last bound written */
  bool is_skipping;
  NegentropyItem skip_until;
} FrameWriter;

static inline int
negentropy_item_compare (const NegentropyItem *a, const NegentropyItem *b)
{
  if (a->timestamp != b->timestamp)
    return a->timestamp < b->timestamp ? -1 : 1;
  return bytes32_compare (&a->id, &b->id);
}

/* Returns the length. */
size_t varint_encode (uint64_t value, uint8_t out[VARINT_MAX_BYTES]);

/* Another version of the protocol is ROOST_ERROR_UNSUPPORTED. Borrows from @frame. */
bool frame_reader_init (FrameReader *reader, GBytes *frame, GError **error);

static inline bool
frame_reader_has_more (const FrameReader *reader)
{
  return reader->next < reader->end;
}

bool frame_reader_next (FrameReader *reader, Range *out, GError **error);

void frame_writer_init (FrameWriter *writer);
void frame_writer_clear (FrameWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FrameWriter, frame_writer_clear)

/* Adjacent skips become one, and a last one is left out. */
void frame_writer_skip (FrameWriter *writer, const NegentropyItem *upper);
void frame_writer_fingerprint (FrameWriter *writer, const NegentropyItem *upper,
                               Fingerprint fingerprint);
void frame_writer_id_list (FrameWriter *writer, const NegentropyItem *upper,
                           const NegentropyItem *items, size_t count);

/* Hands over the frame. */
GBytes *frame_writer_finish (FrameWriter *writer);
