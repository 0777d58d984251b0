#include "store/views/thread.h"

#include "store/views/note.h"
#include "store/views/thread-graph.h"

typedef struct {
  GraphNode *node;
  uint32_t parent;
} Pending;

/* A missing note has no time of its own, and goes after its siblings. */
static int
compare_oldest_first (const void *a, const void *b)
{
  const GraphNode *first = *(GraphNode *const *) a, *second = *(GraphNode *const *) b;
  int64_t first_time = first->event != NULL ? first->event->created_at : INT64_MAX;
  int64_t second_time = second->event != NULL ? second->event->created_at : INT64_MAX;
  if (first_time != second_time)
    return first_time < second_time ? -1 : 1;
  return bytes32_compare (&first->key, &second->key);
}

/* Depth first, with a stack of its own, since a thread can be as deep as it is long. */
static void
lay_out (const ThreadGraph *graph, Thread *thread)
{
  thread->nodes = g_new (ThreadNode, g_hash_table_size (graph->nodes));
  g_autoptr (GArray) stack = g_array_new (false, false, sizeof (Pending));
  g_array_append_vals (stack, &(Pending){ graph->root, THREAD_NO_PARENT }, 1);

  while (stack->len > 0) {
    Pending next = g_array_index (stack, Pending, stack->len - 1);
    g_array_set_size (stack, stack->len - 1);

    uint32_t index = (uint32_t) thread->count++;
    thread->nodes[index] = (ThreadNode){
      .event = next.node->event,
      .pointer = next.node->pointer,
      .parent = next.parent,
      .depth = index == 0 ? 0 : thread->nodes[next.parent].depth + 1,
    };
    if (next.node == graph->focus)
      thread->focus = index;

    GPtrArray *replies = next.node->replies;
    if (replies == NULL)
      continue;
    g_ptr_array_sort (replies, compare_oldest_first);
    for (size_t i = replies->len; i-- > 0;)
      g_array_append_vals (stack, &(Pending){ replies->pdata[i], index }, 1);
  }
}

static bool
is_kept (const Thread *thread, size_t index)
{
  const ThreadNode *node = &thread->nodes[index];
  return index == thread->focus || node->descendants > 0 || (node->event != NULL && !node->muted);
}

/* Marks muted notes, and counts below each node the ones that are kept. Whoever opens a muted
 * thread wants to read it, so that kind of mute does not count here. */
static void
count_descendants (Thread *thread, const Viewer *viewer)
{
  for (size_t i = thread->count; i-- > 0;) {
    ThreadNode *node = &thread->nodes[i];
    node->muted =
        i != thread->focus && node->event != NULL &&
        viewer_mutes_event_except (viewer, node->event, &(MuteExceptions){ .threads = true });
    if (i > 0 && is_kept (thread, i))
      thread->nodes[node->parent].descendants += node->descendants + 1;
  }
}

static void
drop_dead_ends (Thread *thread)
{
  g_autofree uint32_t *moved_to = g_new0 (uint32_t, thread->count);
  uint32_t kept = 1;
  for (size_t i = 1; i < thread->count; i++) {
    if (!is_kept (thread, i))
      continue;
    thread->nodes[kept] = thread->nodes[i];
    thread->nodes[kept].parent = moved_to[thread->nodes[kept].parent];
    moved_to[i] = kept++;
  }
  thread->focus = moved_to[thread->focus];
  thread->count = kept;
}

static bool
resolve_focus (Snapshot *snapshot, const Pointer *focus, Pointer *out, GError **error)
{
  if (focus->type != POINTER_EVENT && focus->type != POINTER_ADDRESS)
    return roost_fail (error, ROOST_ERROR_INVALID, "a thread starts from a note, not a person");

  const Event *event = NULL;
  if (!note_find (snapshot, focus, &event, error))
    return false;
  Pointer target = event != NULL ? note_target (event) : (Pointer){ 0 };
  *out = target.type != POINTER_NONE ? target : *focus;
  return true;
}

Thread *
thread_load (const Viewer *viewer, Snapshot *snapshot, const Pointer *focus,
             GCancellable *cancellable, GError **error)
{
  Pointer start;
  g_auto (ThreadGraph) graph = { 0 };
  if (!resolve_focus (snapshot, focus, &start, error) ||
      !thread_graph_load (&graph, snapshot, &start, cancellable, error))
    return NULL;

  Thread *thread = g_new0 (Thread, 1);
  lay_out (&graph, thread);
  count_descendants (thread, viewer);
  drop_dead_ends (thread);
  return thread;
}

void
thread_free (Thread *thread)
{
  if (thread == NULL)
    return;
  g_free (thread->nodes);
  g_free (thread);
}
