#include "store/event/event.h"

Event *
event_copy (const Event *event)
{
  return g_memdup2 (event, event->head.size);
}

void
event_free (Event *event)
{
  g_free (event);
}

GPtrArray *
event_list_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) event_free);
}
