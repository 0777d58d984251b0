/* What every record in the log begins with (docs/storage-format.md). */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Records are little-endian and read in place. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define RECORD_ALIGNMENT 8

typedef enum {
  RECORD_EVENT = 1,
  RECORD_FACT = 2,
  RECORD_MARK = 3,
  RECORD_COUNTER = 4,
} RecordType;

typedef struct {
  uint32_t size;     /* of the whole record, a multiple of RECORD_ALIGNMENT */
  uint32_t checksum; /* set by the log */
  uint16_t type;     /* RecordType */
  uint16_t version;
} RecordHead;
