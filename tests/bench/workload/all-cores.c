#include "tests/bench/workload/all-cores.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
  atomic_size_t next;
  size_t count;
  void (*func) (size_t index, void *data);
  void *data;
} Loop;

static void *
run_loop (void *data)
{
  Loop *loop = data;

  for (size_t index; (index = loop->next++) < loop->count;)
    loop->func (index, loop->data);
  return NULL;
}

void
all_cores_for (size_t count, void (*func) (size_t index, void *data), void *data)
{
  Loop loop = { 0, count, func, data };
  unsigned cores = g_get_num_processors ();
  g_autofree GThread **threads = g_new (GThread *, cores);

  for (unsigned i = 0; i < cores; i++)
    threads[i] = g_thread_new ("loop", run_loop, &loop);
  for (unsigned i = 0; i < cores; i++)
    g_thread_join (threads[i]);
}
