/* Copying every whole record out of a damaged log.
 *
 * After damage the next record is found by trying each aligned offset, which is safe because a
 * checksum holds only at its own offset. If the header and so the salt is lost, an event counts as
 * whole when it verifies, and the small records, which have no other proof, are set aside. */
#include "store/write/rebuild-private.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "store/system/disk.h"
#include "store/verify/verify.h"

enum {
  SLICE_RECORDS = 1024,
};

static bool
read_whole (const Rebuild *rebuild, uint64_t offset, uint64_t end, Record *out, uint32_t *size)
{
  const Log *log = rebuild->source->log;
  const RecordHead *head = log_peek (log, offset, end);
  if (head == NULL || !record_decode (head, out, NULL))
    return false;

  *size = head->size;
  bool is_event = out->type == RECORD_EVENT;
  return (log->header_is_intact ? log_record_is_intact (log, head) : is_event) &&
         (!is_event || event_verify (out->event, NULL) != NULL);
}

static bool
set_aside (Rebuild *rebuild, uint64_t start, uint64_t end, GError **error)
{
  if (rebuild->set_aside == NULL) {
    rebuild->watermarks.damaged_at = MAX (g_get_real_time (), rebuild->watermarks.damaged_at + 1);
    g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
    g_autofree char *name = g_date_time_format (now, "damaged-%Y%m%dT%H%M%S.%fZ");
    rebuild->set_aside = g_build_filename (rebuild->root, name, NULL);
  }

  int fd = open (rebuild->set_aside, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  bool written =
      (fd >= 0 &&
       disk_write (fd, rebuild->source->log->map + start, end - start, rebuild->damaged_bytes) &&
       fdatasync (fd) == 0) ||
      roost_fail_errno (error, errno, "cannot write %s", rebuild->set_aside);
  if (fd >= 0)
    close (fd);
  return written;
}

/* Counts [position, @resume) as lost. What of it lies beyond @readable_end was cut off the file. */
static bool
skip_damage (Rebuild *rebuild, uint64_t resume, uint64_t readable_end, GError **error)
{
  uint64_t start = rebuild->position, lost = resume - start;
  if (!set_aside (rebuild, MIN (start, readable_end), MIN (resume, readable_end), error))
    return false;

  rebuild->damaged_bytes += lost;
  rebuild->position = resume;
  /* The lost events may have had the highest numbers, which must not be given out again. */
  rebuild->watermarks.last_arrival += lost / sizeof (Event) + 1;
  return true;
}

static bool
keep (Rebuild *rebuild, const Record *record, GError **error)
{
  if (record->type == RECORD_EVENT) {
    watermarks_raise (&rebuild->watermarks,
                      &(Watermarks){ .last_arrival = record->event->arrival });
    return rebuild_copy_event (rebuild, record->event, event_is_stamped_pinned (record->event),
                               error);
  }
  if (record->type == RECORD_FACT)
    return ledger_add_fact (rebuild->ledger, &record->fact, error);
  if (record->type == RECORD_WATERMARKS) {
    watermarks_raise (&rebuild->watermarks, &record->watermarks);
    return true;
  }

  const Event *marked =
      record_as_event (log_read (rebuild->source->log, record->mark.offset, rebuild->position));
  bool held;
  return marked == NULL || rebuild_copy_mark (rebuild, &record->mark, marked, &held, error);
}

bool
salvage_step (Rebuild *rebuild, uint64_t end, GError **error)
{
  uint64_t readable_end;
  if (!log_get_file_size (rebuild->source->log, &readable_end, error))
    return false;
  readable_end = MIN (readable_end, end);

  for (int i = 0; i < SLICE_RECORDS && rebuild->position < end; i++) {
    Record record;
    uint32_t size = 0;
    uint64_t offset = rebuild->position;
    while (offset < readable_end && !read_whole (rebuild, offset, readable_end, &record, &size))
      offset += RECORD_ALIGNMENT;

    if (offset >= readable_end)
      return skip_damage (rebuild, end, readable_end, error);
    if (offset > rebuild->position && !skip_damage (rebuild, offset, readable_end, error))
      return false;
    if (!keep (rebuild, &record, error))
      return false;
    rebuild->position += size;
  }
  return true;
}
