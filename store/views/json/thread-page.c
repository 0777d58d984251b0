/* Laying out a thread takes all of it, so the layout is kept from one page to the next. It holds no
 * event: each is looked up as it is listed, and one that has gone meanwhile shows as missing. */
#include "store/views/json/thread-page.h"

#include "store/views/thread.h"

typedef struct {
  EventId id;       /* zeros for a missing article */
  Pointer *missing; /* NULL if the note was held */
  uint32_t depth, descendants;
  bool muted;
} Row;

struct ThreadOutline {
  Pointer *asked_for;
  size_t focus;
  size_t next; /* the first row of the coming page */
  size_t count;
  Row rows[];
};

static ThreadOutline *
outline_load (const ViewRequest *request, const Pointer *focus, GError **error)
{
  g_autoptr (Thread) thread =
      thread_load (request->viewer, request->snapshot, focus, request->cancellable, error);
  if (thread == NULL)
    return NULL;

  ThreadOutline *outline = g_malloc (sizeof *outline + thread->count * sizeof (Row));
  *outline = (ThreadOutline){ pointer_copy (focus), thread->focus, .count = thread->count };
  for (size_t i = 0; i < thread->count; i++) {
    const ThreadNode *node = &thread->nodes[i];
    outline->rows[i] = (Row){
      .id = node->event != NULL ? node->event->id : node->pointer.id,
      .missing = node->event != NULL ? NULL : pointer_copy (&node->pointer),
      .depth = node->depth,
      .descendants = node->descendants,
      .muted = node->muted,
    };
  }
  return outline;
}

static void
outline_free (ThreadOutline *outline)
{
  for (size_t i = 0; i < outline->count; i++)
    g_clear_pointer (&outline->rows[i].missing, pointer_free);
  pointer_free (outline->asked_for);
  g_free (outline);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThreadOutline, outline_free)

/* Takes @outline, which may be NULL, in place of the one that is kept. */
static void
keep_outline (ViewMemo *memo, ThreadOutline *outline)
{
  ThreadOutline *old = g_atomic_pointer_exchange (&memo->thread, outline);
  g_clear_pointer (&old, outline_free);
}

void
view_memo_clear (ViewMemo *memo)
{
  keep_outline (memo, NULL);
}

/* A page goes on after a note, so that new replies above it repeat nothing. */
static ThreadOutline *
outline_resume (const ViewRequest *request, const Pointer *focus, const char *after, GError **error)
{
  EventId last;
  if (!view_cursor_read_id ("after", after, &last, error))
    return NULL;

  g_autoptr (ThreadOutline) kept =
      request->memo != NULL ? g_atomic_pointer_exchange (&request->memo->thread, NULL) : NULL;
  if (kept != NULL && pointer_equal (kept->asked_for, focus) &&
      bytes32_equal (&kept->rows[kept->next - 1].id, &last))
    return g_steal_pointer (&kept);

  g_autoptr (ThreadOutline) outline = outline_load (request, focus, error);
  if (outline == NULL)
    return NULL;
  while (outline->next < outline->count)
    if (bytes32_equal (&outline->rows[outline->next++].id, &last))
      return g_steal_pointer (&outline);
  roost_set_error (error, ROOST_ERROR_NOT_FOUND, "the note in \"after\" has left the thread");
  return NULL;
}

static bool
list_row (ViewCall *call, const Row *row, bool is_focus, GError **error)
{
  const Event *event = NULL;
  if (row->missing == NULL && !snapshot_find (call->request->snapshot, &row->id, &event, error))
    return false;

  GString *json = call->reply->json;
  view_call_begin_item (call);
  render_number (json, "depth", row->depth);
  render_number (json, "descendants", row->descendants);
  if (is_focus)
    render_switch (json, "focus", true);
  if (row->muted)
    render_switch (json, "muted", true);

  Pointer gone = pointer_to_event (&row->id);
  if (event == NULL)
    render_pointer (json, "missing", row->missing != NULL ? row->missing : &gone);
  else if (!render_item (&call->renderer, event, error))
    return false;
  view_call_end_item (call);
  return true;
}

bool
thread_page_list (ViewCall *call, const Pointer *focus, GError **error)
{
  const ViewRequest *request = call->request;
  const char *after = call->arguments.after;
  g_autoptr (ThreadOutline) outline = after != NULL ? outline_resume (request, focus, after, error)
                                                    : outline_load (request, focus, error);
  if (outline == NULL)
    return false;
  if (outline->count == 1 && outline->rows[0].missing != NULL)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND, "that note is not in the store");

  for (; outline->next < outline->count && view_call_has_room (call); outline->next++)
    if (!list_row (call, &outline->rows[outline->next], outline->next == outline->focus, error))
      return false;
  if (outline->next == outline->count)
    return true;

  view_call_set_next (call, bytes32_to_hex (&outline->rows[outline->next - 1].id).text);
  if (request->memo != NULL)
    keep_outline (request->memo, g_steal_pointer (&outline));
  return true;
}
