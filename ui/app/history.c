#include "ui/app/history.h"

#include "store/event/kinds.h"
#include "ui/pages/feed-page.h"
#include "ui/pages/profile-page.h"
#include "ui/pages/reading-page.h"
#include "ui/pages/relays-page.h"
#include "ui/pages/search-page.h"
#include "ui/pages/thread-page.h"

enum {
  LONGEST_HISTORY = 30,
};

struct History {
  RoostLibrary *library;
  GPtrArray *lasting; /* RoostPage: those of the sidebar that have been opened */
  GPtrArray *visited; /* RoostPage */
  guint length;       /* of the part that ends with the present page */
};

History *
history_new (RoostLibrary *library)
{
  History *history = g_new (History, 1);
  *history = (History){ library, g_ptr_array_new_with_free_func (g_object_unref),
                        g_ptr_array_new_with_free_func (g_object_unref), 0 };
  return history;
}

void
history_free (History *history)
{
  g_ptr_array_unref (history->visited);
  /* Disposing saves their positions now, even if GTK holds on to one of them. */
  for (guint i = 0; i < history->lasting->len; i++)
    g_object_run_dispose (history->lasting->pdata[i]);
  g_ptr_array_unref (history->lasting);
  g_free (history);
}

static GType
page_type_of (const Route *route)
{
  switch (route->type) {
  case ROUTE_SEARCH:
    return ROOST_TYPE_SEARCH_PAGE;
  case ROUTE_RELAYS:
    return ROOST_TYPE_RELAYS_PAGE;
  case ROUTE_PROFILE:
    return ROOST_TYPE_PROFILE_PAGE;
  case ROUTE_READING:
    return ROOST_TYPE_READING_PAGE;
  case ROUTE_THREAD:
    return route->pointer->type == POINTER_ADDRESS && route->pointer->kind == KIND_ARTICLE
               ? ROOST_TYPE_READING_PAGE
               : ROOST_TYPE_THREAD_PAGE;
  default:
    return ROOST_TYPE_FEED_PAGE;
  }
}

static RoostPage *
obtain_page (History *history, Route *route)
{
  for (guint i = 0; i < history->lasting->len; i++) {
    if (route_equal (route, roost_page_get_route (history->lasting->pdata[i]))) {
      route_free (route);
      return g_object_ref (history->lasting->pdata[i]);
    }
  }

  RoostPage *page =
      g_object_ref_sink (roost_page_new (page_type_of (route), history->library, route));
  if (route->type <= ROUTE_FOLLOW_SET)
    g_ptr_array_add (history->lasting, g_object_ref (page));
  return page;
}

bool
history_go (History *history, Route *route)
{
  if (history->length > 0 &&
      route_equal (route, roost_page_get_route (history_get_page (history)))) {
    route_free (route);
    return false;
  }

  g_ptr_array_set_size (history->visited, (int) history->length);
  g_ptr_array_add (history->visited, obtain_page (history, route));
  if (history->visited->len > LONGEST_HISTORY)
    g_ptr_array_remove_index (history->visited, 0);
  history->length = history->visited->len;
  return true;
}

bool
history_can_step (const History *history, int step)
{
  return step < 0 ? history->length > 1 : history->length < history->visited->len;
}

void
history_step (History *history, int step)
{
  if (history_can_step (history, step))
    history->length += (guint) step;
}

RoostPage *
history_get_page (const History *history)
{
  return history->length > 0 ? history->visited->pdata[history->length - 1] : NULL;
}
