/* What one answer from a relay proves.
 *
 * A page is judged twice: when it ends, on the events as they were received, so that the next can
 * be asked for at once; and when they have been checked, on the genuine ones alone. Only the second
 * verdict moves a position. */
#pragma once

#include "relay/sync/link/spans.h"
#include "relay/wire/relay-message.h"

/* Of the events that matched a request. All zeros is none. */
typedef struct {
  uint32_t count;
  int64_t newest, oldest;
  EventId oldest_id;
  bool disordered; /* one was newer than one before it */
} Tally;

typedef enum {
  PAGE_OPEN,
  PAGE_EOSE,
  PAGE_QUIET,   /* its deadline passed */
  PAGE_REFUSED, /* CLOSED, for good */
  PAGE_RETRY,   /* turned away for now: a rate limit, AUTH, too many subscriptions */
  PAGE_CUT,     /* the connection ended, or we closed the request */
} PageEnd;

typedef struct {
  PageEnd end;
  EoseHint hint;
  Tally received, verified;
  uint32_t too_new;      /* events that matched but for `until`, and were dropped */
  uint32_t largest_page; /* that the relay had sent when this one ended */
} Page;

typedef enum {
  VERDICT_NOTHING,
  VERDICT_PROVEN,  /* the relay has given all that it holds there */
  VERDICT_CROWDED, /* it may hold more there than it puts in a page */
  VERDICT_SKIPPED, /* nothing is proven, but asking again now would bring the same */
} VerdictType;

typedef struct {
  VerdictType type;
  Span span; /* the newest part of what was asked for; empty for VERDICT_NOTHING */
} Verdict;

void tally_add (Tally *tally, const Event *event);

/* Whether the relay may have cut @page short, counting the events of @tally. */
bool page_is_full (const Page *page, const Tally *tally);

/* @tally is one of the two in @page, which answered a request for @span. */
Verdict page_judge (const Page *page, const Tally *tally, Span span);
