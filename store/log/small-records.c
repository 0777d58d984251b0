#include "store/log/small-records.h"

static void
transfer_fact (Codec *codec, void *value)
{
  Fact *fact = value;
  codec_field (codec, fact->subject);
  codec_field (codec, fact->source.created_at);
  codec_field (codec, fact->source.id);
}

static void
transfer_mark (Codec *codec, void *value)
{
  Mark *mark = value;
  codec_field (codec, mark->offset);
  codec_field (codec, mark->relay);
  codec_field (codec, mark->type);
}

void
watermarks_transfer (Codec *codec, void *watermarks)
{
  Watermarks *value = watermarks;
  codec_field (codec, value->last_arrival);
  codec_field (codec, value->evicted_until);
  codec_field (codec, value->damaged_at);
}

const SmallRecordType fact_record = { RECORD_FACT, 1, transfer_fact };
const SmallRecordType mark_record = { RECORD_MARK, 1, transfer_mark };
const SmallRecordType watermarks_record = { RECORD_WATERMARKS, 1, watermarks_transfer };

void
watermarks_raise (Watermarks *watermarks, const Watermarks *to)
{
  watermarks->last_arrival = MAX (watermarks->last_arrival, to->last_arrival);
  watermarks->evicted_until = MAX (watermarks->evicted_until, to->evicted_until);
  watermarks->damaged_at = MAX (watermarks->damaged_at, to->damaged_at);
}

bool
record_decode (const RecordHead *head, Record *out, GError **error)
{
  out->type = head->type;
  switch (head->type) {
  case RECORD_EVENT:
    out->event = (const Event *) head;
    if (head->version > EVENT_VERSION)
      return record_refuse_newer (error);
    return event_parts_fit (out->event) ||
           roost_fail (error, ROOST_ERROR_CORRUPT, "a stored event overruns its record");
  case RECORD_FACT:
    return small_record_read (&fact_record, head, head->size, &out->fact, error);
  case RECORD_MARK:
    return small_record_read (&mark_record, head, head->size, &out->mark, error);
  case RECORD_WATERMARKS:
    return small_record_read (&watermarks_record, head, head->size, &out->watermarks, error);
  default:
    return record_refuse_newer (error);
  }
}
