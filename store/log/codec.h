/* Small stored structures are read and written by one function each, which runs in either
 * direction. It names each field once, and gives a default to those that an old version lacks:
 *
 *   codec_field (codec, note->first);
 *   if (codec->version >= 2)
 *     codec_field (codec, note->added_later);
 *   else
 *     note->added_later = DEFAULT;
 */
#pragma once

#include "store/error.h"
#include "store/event/record.h"

typedef struct {
  uint16_t version;
  const uint8_t *source; /* NULL when writing */
  uint8_t *target;       /* NULL when reading */
  size_t size, position;
} Codec;

typedef struct {
  RecordType type;
  uint16_t version; /* the one that we write */
  void (*transfer) (Codec *codec, void *value);
} SmallRecordType;

typedef union {
  RecordHead head;
  uint8_t bytes[128];
} SmallRecord;

void codec_bytes (Codec *codec, void *field, size_t size);
#define codec_field(codec, field) codec_bytes (codec, &(field), sizeof (field))

SmallRecord small_record_write (const SmallRecordType *type, const void *value);

/* Reads any version up to ours from the @size bytes at @record, which need not be aligned. A newer
 * one is ROOST_ERROR_UNSUPPORTED. */
bool small_record_read (const SmallRecordType *type, const void *record, size_t size, void *value,
                        GError **error);
