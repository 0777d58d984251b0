#include "store/log/codec.h"

#include <string.h>

void
codec_bytes (Codec *codec, void *field, size_t size)
{
  if (codec->position + size <= codec->size) {
    if (codec->target != NULL)
      memcpy (codec->target + codec->position, field, size);
    else
      memcpy (field, codec->source + codec->position, size);
  }
  codec->position += size;
}

SmallRecord
small_record_write (const SmallRecordType *type, const void *value)
{
  SmallRecord record = { .bytes = { 0 } };
  Codec codec = {
    .version = type->version,
    .target = record.bytes,
    .size = sizeof record,
    .position = sizeof (RecordHead),
  };
  type->transfer (&codec, (void *) value);
  g_assert (codec.position <= codec.size);

  record.head.size = (uint32_t) record_align (codec.position);
  record.head.type = type->type;
  record.head.version = type->version;
  return record;
}

bool
small_record_read (const SmallRecordType *type, const void *record, size_t size, void *value,
                   GError **error)
{
  RecordHead head = { 0 };
  Codec codec = { .source = record, .size = size };
  codec_field (&codec, head);
  if (head.type != type->type || head.version == 0)
    return roost_fail (error, ROOST_ERROR_CORRUPT, "a stored record is of the wrong type");
  if (head.version > type->version)
    return record_refuse_newer (error);

  codec.version = head.version;
  type->transfer (&codec, value);
  if (codec.position > size)
    return roost_fail (error, ROOST_ERROR_CORRUPT, "a stored record is too short");
  return true;
}
