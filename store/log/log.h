/* Reading the event log (docs/storage-format.md).
 *
 * The file is mapped once, with room to grow, so pointers into it never move. Touching the map past
 * the end of the file is fatal, so every read names an @end that is known to be written. Read-only
 * after opening, and so safe in any thread. */
#pragma once

#include "store/event/event.h"
#include "store/system/prefetch.h"

#define LOG_FORMAT 1
#define LOG_FIRST_OFFSET 32

typedef struct {
  int fd;
  const uint8_t *map;
  size_t capacity;
  uint64_t salt;
  bool header_is_intact; /* if not, the salt is unknown and no checksum can be trusted */
} Log;

/* Makes an empty log with a new salt, and syncs it. */
bool log_create (const char *path, GError **error);

/* Refuses a newer format. A damaged header is not an error here, so that it can be salvaged. */
Log *log_open (const char *path, bool writable, GError **error);
void log_free (Log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Log, log_free)

bool log_get_file_size (const Log *log, uint64_t *out, GError **error);

/* The checksum that @record must carry to stand at @offset. */
uint32_t log_checksum (const Log *log, const RecordHead *record, uint64_t offset);

/* Sets the error for damage at @offset, and returns false. */
bool log_report_damage (uint64_t offset, GError **error);

static inline uint64_t
log_offset_of (const Log *log, const void *record)
{
  return (uint64_t) ((const uint8_t *) record - log->map);
}

/* Asks the CPU for the start of the record at @offset, which may be anything. */
static inline void
log_prefetch_head (const Log *log, uint64_t offset)
{
  prefetch_line ((uintptr_t) log->map + offset);
}

/* The record at @offset if its size keeps it within @end, or NULL. Its checksum is not read. */
static inline const RecordHead *
log_peek (const Log *log, uint64_t offset, uint64_t end)
{
  if (offset % RECORD_ALIGNMENT != 0 || offset >= end || end - offset < sizeof (RecordHead))
    return NULL;
  const RecordHead *record = (const RecordHead *) (log->map + offset);
  bool fits = record->size >= sizeof (RecordHead) && record->size % RECORD_ALIGNMENT == 0 &&
              record->size <= end - offset;
  return fits ? record : NULL;
}

/* Asks for the rest, up to where the CPU would have caught on by itself. This waits for the start.
 */
static inline void
log_prefetch_body (const Log *log, uint64_t offset, uint64_t end)
{
  const size_t usual = (size_t) 7 * CACHE_LINE_BYTES, most = (size_t) 32 * CACHE_LINE_BYTES;
  const RecordHead *record = log_peek (log, offset, end);
  if (record == NULL)
    return;

    /* Asking for the last line again costs less than a loop whose length cannot be foretold. */
#pragma GCC unroll 7
  for (size_t at = CACHE_LINE_BYTES; at <= usual; at += CACHE_LINE_BYTES)
    prefetch_line ((uintptr_t) record + MIN (at, record->size - 1));
  if (record->size > usual)
    prefetch_range ((uintptr_t) record + usual, MIN (record->size, most) - usual);
}

/* @record as an event whose parts lie within it, or NULL. @record may be NULL. */
static inline const Event *
record_as_event (const RecordHead *record)
{
  const Event *event = (const Event *) record;
  return record != NULL && record->type == RECORD_EVENT && event_parts_fit (event) ? event : NULL;
}

static inline bool
log_record_is_intact (const Log *log, const RecordHead *record)
{
  return record->checksum == log_checksum (log, record, log_offset_of (log, record));
}

/* The record at @offset if it lies within @end and its checksum is right, or NULL. */
static inline const RecordHead *
log_read (const Log *log, uint64_t offset, uint64_t end)
{
  const RecordHead *record = log_peek (log, offset, end);
  return record != NULL && log_record_is_intact (log, record) ? record : NULL;
}

/* Where the run of intact records that starts at @offset ends: @end, unless there is damage. */
uint64_t log_skip_intact (const Log *log, uint64_t offset, uint64_t end);
