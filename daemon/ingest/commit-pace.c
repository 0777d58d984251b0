#include "daemon/ingest/commit-pace.h"

#include <glib.h>

#define MILLISECONDS(n) ((n) *G_TIME_SPAN_MILLISECOND)

#define LIVE_WINDOW MILLISECONDS (20)
#define LIVE_COST_FACTOR 2
#define BULK_FIRST_WINDOW MILLISECONDS (250)
#define BULK_USUAL_WINDOW MILLISECONDS (4000)
#define BULK_MAX_WINDOW MILLISECONDS (60000)
#define BULK_COST_FACTOR 3
#define BULK_LULL MILLISECONDS (500)
#define RETRY_FIRST_DELAY MILLISECONDS (100)
#define RETRY_MAX_DELAY MILLISECONDS (5000)

void
commit_pace_note_write (CommitPace *pace, int64_t now)
{
  if (!pace->dirty)
    pace->first_write = now;
  pace->last_write = now;
  pace->dirty = true;
}

void
commit_pace_note_commit (CommitPace *pace, bool bulk, int64_t start, int64_t end)
{
  int64_t window = CLAMP (4 * pace->window, BULK_FIRST_WINDOW, BULK_USUAL_WINDOW);

  *pace = (CommitPace){ .window = bulk ? window : 0, .cost = end - start };
}

void
commit_pace_note_failure (CommitPace *pace, int64_t now)
{
  pace->retry_delay = CLAMP (2 * pace->retry_delay, RETRY_FIRST_DELAY, RETRY_MAX_DELAY);
  pace->retry_at = now + pace->retry_delay;
}

int64_t
commit_pace_due (const CommitPace *pace, bool bulk, bool drained)
{
  if (pace->retry_at != 0)
    return pace->retry_at;
  if (!pace->dirty)
    return INT64_MAX;
  if (bulk ? pace->window == 0 : drained)
    return 0;
  if (!bulk)
    return pace->first_write + MAX (LIVE_WINDOW, LIVE_COST_FACTOR * pace->cost);

  int64_t due =
      pace->first_write + CLAMP (BULK_COST_FACTOR * pace->cost, pace->window, BULK_MAX_WINDOW);
  return drained ? MIN (due, pace->last_write + BULK_LULL) : due;
}
