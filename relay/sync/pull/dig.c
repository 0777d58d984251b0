#include "relay/sync/pull/dig.h"

#include "relay/sync/pull/reconcile.h"
#include "store/event/kinds.h"

enum {
  MAX_REQUESTS = 1000,
  LARGE_PAGE = 5000, /* the most that any relay is known to take for a limit */
};

typedef struct {
  Errands *errands;
  Filter *filter;
  GPtrArray *crowded;
  unsigned sent, pending;
  bool failed;
  DigFunc func;
  void *data;
} Dig;

static void on_part_done (const Request *request, Filter *filter, void *data);
static const ErrandFuncs part_funcs = { NULL, on_part_done };

/* A filter without kinds cannot be split into parts that add up to it. The usual kinds are worth
 * asking for all the same. */
static Filter *
with_usual_kinds (const Filter *filter)
{
  static const uint16_t kinds[] = { KIND_PROFILE,    KIND_NOTE,           KIND_FOLLOW_LIST,
                                    KIND_DELETION,   KIND_REPOST,         KIND_REACTION,
                                    KIND_COMMENT,    KIND_GENERIC_REPOST, KIND_ZAP_RECEIPT,
                                    KIND_RELAY_LIST, KIND_ARTICLE };
  Filter *narrower = filter_copy (filter);
  filter_set_kinds (narrower, kinds, G_N_ELEMENTS (kinds));
  return narrower;
}

/* @page_size is how much came for @filter. */
static void
narrow (Dig *dig, Filter *filter, uint32_t page_size)
{
  g_autoptr (GPtrArray) parts = filter_list_new ();

  if (dig->sent >= MAX_REQUESTS) {
    g_ptr_array_add (dig->crowded, filter_ref (filter));
  } else if (!envelope_halve (filter, parts)) {
    if (filter->limit == ENVELOPE_PAGE && page_size >= ENVELOPE_PAGE) {
      Filter *larger = filter_copy (filter); /* it may be only our own limit that was reached */
      larger->limit = LARGE_PAGE;
      g_ptr_array_add (parts, larger);
    } else {
      g_ptr_array_add (dig->crowded, filter_ref (filter));
      if (filter->kinds == NULL)
        g_ptr_array_add (parts, with_usual_kinds (filter));
    }
  }

  for (unsigned i = 0; i < parts->len; i++, dig->sent++, dig->pending++)
    errands_add (dig->errands, REQUEST_STORED, parts->pdata[i], false, &part_funcs, dig);
}

static void
finish_if_done (Dig *dig)
{
  if (dig->pending > 0)
    return;
  dig->func (&(DigResult){ !dig->failed, dig->crowded }, dig->data);
  g_ptr_array_unref (dig->crowded);
  filter_unref (dig->filter);
  g_free (dig);
}

static bool
is_cut_short (const Page *page, const Filter *filter)
{
  uint32_t size = page->received.count + page->too_new;
  if (page->hint == EOSE_HINT_NONE && filter->limit == LARGE_PAGE && size > ENVELOPE_PAGE)
    return size % 100 == 0; /* its clamp is unknown, but will be a round number */
  return page_is_full (page, &page->received);
}

static void
on_part_done (const Request *request, Filter *filter, void *data)
{
  Dig *dig = data;
  dig->pending--;

  if (request == NULL || request->page.end == PAGE_CUT)
    dig->failed = true;
  else if (!errand_was_answered (request))
    g_ptr_array_add (dig->crowded, filter_ref (filter));
  else if (!dig->failed && is_cut_short (&request->page, filter))
    narrow (dig, filter, request->page.received.count + request->page.too_new);
  finish_if_done (dig);
}

static void
on_reconciled (bool complete, void *data)
{
  Dig *dig = data;
  if (!complete)
    narrow (dig, dig->filter, ENVELOPE_PAGE);
  finish_if_done (dig);
}

void
dig_start (Errands *errands, const Scope *scope, Filter *filter, DigFunc func, void *data)
{
  Dig *dig = g_new (Dig, 1);
  *dig = (Dig){ .errands = errands,
                .filter = filter_ref (filter),
                .crowded = filter_list_new (),
                .func = func,
                .data = data };
  reconcile_start (errands, scope, filter, on_reconciled, dig);
}
