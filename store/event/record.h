/* What every record in the log begins with (docs/storage-format.md). */
#pragma once

#include <stdint.h>

#include "store/error.h"

/* Records are little-endian and read in place. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define RECORD_ALIGNMENT 8

typedef enum {
  RECORD_EVENT = 1,
  RECORD_FACT = 2,
  RECORD_MARK = 3,
  RECORD_WATERMARKS = 4,
  RECORD_INDEX_SUMMARY = 5, /* kept in the indexes, never in the log */
} RecordType;

typedef struct {
  uint32_t size;     /* of the whole record, a multiple of RECORD_ALIGNMENT */
  uint32_t checksum; /* set by the log */
  uint16_t type;     /* RecordType */
  uint16_t version;
} RecordHead;

static inline size_t
record_align (size_t size)
{
  return (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

/* Sets the error for any stored structure whose version is above ours, and returns false. */
static inline bool
record_refuse_newer (GError **error)
{
  return roost_fail (error, ROOST_ERROR_UNSUPPORTED,
                     "this store was written by a newer version of Roost; upgrade to open it");
}
