/* A record of the log whose checksum would be right, but whose other bytes may be anything. */
#include "tests/fuzz/fuzz.h"

#include "store/event/event-json.h"
#include "store/event/search-text.h"
#include "store/log/log.h"
#include "store/log/small-records.h"
#include "store/verify/verify.h"

static void
check_within (const Event *event, const void *data, size_t length)
{
  const char *start = (const char *) event;
  const char *at = data;
  g_assert_true (length == 0 || (at >= start && at + length <= start + event->head.size));
}

static void
read_event (const Event *event)
{
  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);)
    for (uint32_t i = 0; i < MIN (tag.count, 8); i++)
      check_within (event, tag_field (&tag, i).data, tag_field (&tag, i).length);
  check_within (event, event_search_text (event).data, event_search_text (event).length);

  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (event, json);
  event_verify (event, NULL);
}

static void
check_rewritten (const SmallRecordType *type, const void *value)
{
  Record again;
  SmallRecord first = small_record_write (type, value);
  g_assert_true (record_decode (&first.head, &again, NULL));
  SmallRecord second = small_record_write (type, &again.fact);
  g_assert_cmpmem (&second, second.head.size, &first, first.head.size);
}

void
fuzz_one (Text input)
{
  g_autofree uint8_t *bytes = g_memdup2 (input.data, input.length);
  Log log = { .map = bytes };
  const RecordHead *head = log_peek (&log, 0, input.length);
  Record record;
  if (head == NULL || !record_decode (head, &record, NULL))
    return;

  if (record.type == RECORD_EVENT)
    read_event (record.event);
  else if (record.type == RECORD_FACT)
    check_rewritten (&fact_record, &record.fact);
  else if (record.type == RECORD_MARK)
    check_rewritten (&mark_record, &record.mark);
  else
    check_rewritten (&watermarks_record, &record.watermarks);
}
