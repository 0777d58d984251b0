#include "relay/sync/link/page.h"

/* No relay's pages are taken to be smaller than this, or a relay with just one event would seem to
 * be holding more back. */
enum {
  SMALLEST_CLAMP = 20
};

void
tally_add (Tally *tally, const Event *event)
{
  if (tally->count > 0 && event->created_at > tally->oldest)
    tally->disordered = true;
  if (tally->count == 0 || event->created_at > tally->newest)
    tally->newest = event->created_at;
  if (tally->count == 0 || event->created_at < tally->oldest) {
    tally->oldest = event->created_at;
    tally->oldest_id = event->id;
  }
  tally->count++;
}

bool
page_is_full (const Page *page, const Tally *tally)
{
  if (page->hint != EOSE_HINT_NONE)
    return page->hint == EOSE_HINT_MORE;
  /* Not quite the largest will do: malformed events take up room without being counted. */
  return tally->count + page->too_new >= MAX (SMALLEST_CLAMP, page->largest_page * 3 / 4);
}

static Verdict
verdict_from (VerdictType type, int64_t since, Span span)
{
  return (Verdict){ type, { type == VERDICT_NOTHING ? span.until + 1 : since, span.until } };
}

/* For a page with events from before its last second. One that did not end properly still proves
 * its stretch if it came newest first. */
static VerdictType
judge_progress (const Page *page, const Tally *tally)
{
  if (page->end == PAGE_EOSE)
    return VERDICT_PROVEN;
  if (page->end == PAGE_QUIET)
    return tally->disordered ? VERDICT_SKIPPED : VERDICT_PROVEN;
  return !tally->disordered && tally->newest > tally->oldest ? VERDICT_PROVEN : VERDICT_NOTHING;
}

Verdict
page_judge (const Page *page, const Tally *tally, Span span)
{
  bool eose = page->end == PAGE_EOSE;

  if (eose && page->hint == EOSE_HINT_FINISH)
    return verdict_from (VERDICT_PROVEN, span.since, span);
  if (tally->count > 0 && tally->oldest < span.until)
    return verdict_from (judge_progress (page, tally), tally->oldest + 1, span);
  if (!eose && page->end != PAGE_QUIET)
    return verdict_from (VERDICT_NOTHING, 0, span);

  /* Forgeries move no position, but below a page full of them there may be genuine events. */
  if (tally->count == 0 && page->received.count > 0 && page_is_full (page, &page->received))
    return verdict_from (VERDICT_SKIPPED, MIN (page->received.oldest + 1, span.until), span);

  /* Where `until` is ignored, no step back will show anything older. */
  if (page_is_full (page, tally))
    return verdict_from (VERDICT_CROWDED,
                         page->too_new > 0 || tally->count == 0 ? span.since : span.until, span);
  if (tally->count > 0)
    return verdict_from (eose ? VERDICT_PROVEN : VERDICT_SKIPPED, span.until, span);
  return verdict_from (eose ? VERDICT_PROVEN : VERDICT_NOTHING, span.since, span);
}
