#include "ui/pages/thread-page.h"

#include <glib/gi18n.h>

#include "store/views/thread.h"
#include "ui/model/idioms.h"
#include "ui/model/reading.h"
#include "ui/notes/note-row.h"
#include "ui/widgets/branch.h"
#include "ui/widgets/placeholder.h"

enum {
  CONTEXT_PIXELS = 90, /* of what comes before the note that was asked for */
};

typedef struct {
  Pointer *pointer;
  uint32_t depth;
} ThreadRow;

typedef struct {
  Viewer *viewer;
  Pointer *focus;
  GArray *old_rows; /* shared with the page, and never changed */

  GArray *rows;
  GArray *moves; /* guint, as for roost_row_list_update() */
  guint focus_index;
  bool has_focus; /* whether that note is held */
} ThreadRead;

struct _RoostThreadPage {
  RoostPage parent_instance;

  RoostPlaceholder *notice;
  GArray *rows;
  guint focus_index;
  bool has_focus, is_stale, is_fetching;
  GCancellable *reading, *fetching;
};

G_DEFINE_FINAL_TYPE (RoostThreadPage, roost_thread_page, ROOST_TYPE_PAGE)

static void refresh (RoostThreadPage *self);

static void
thread_row_clear (void *row)
{
  pointer_free (((ThreadRow *) row)->pointer);
}

static const Bytes32 *
key_of (const GArray *rows, guint index)
{
  const Pointer *pointer = g_array_index (rows, ThreadRow, index).pointer;
  return pointer->type == POINTER_EVENT ? &pointer->id : &pointer->author;
}

static void
find_moves (ThreadRead *read)
{
  g_autoptr (GHashTable) places = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  for (guint i = 0; i < read->rows->len; i++)
    g_hash_table_insert (places, (void *) key_of (read->rows, i), GUINT_TO_POINTER (i + 1));

  for (guint i = 0; i < read->old_rows->len; i++) {
    guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key_of (read->old_rows, i)));
    guint index = place > 0 ? place - 1 : ROW_GONE;
    g_array_append_val (read->moves, index);
  }
}

static bool
run_read (void *job, Snapshot *snapshot, GCancellable *cancellable, GError **error)
{
  ThreadRead *read = job;
  g_autoptr (Thread) thread = thread_load (read->viewer, snapshot, read->focus, cancellable, error);
  if (thread == NULL)
    return false;

  for (size_t i = 0; i < thread->count; i++) {
    ThreadRow row = { pointer_copy (&thread->nodes[i].pointer), thread->nodes[i].depth };
    g_array_append_val (read->rows, row);
  }
  read->focus_index = (guint) thread->focus;
  read->has_focus = thread->nodes[thread->focus].event != NULL;
  find_moves (read);
  return true;
}

static void
free_read (void *job)
{
  ThreadRead *read = job;
  viewer_unref (read->viewer);
  pointer_free (read->focus);
  g_array_unref (read->old_rows);
  g_array_unref (read->rows);
  g_array_unref (read->moves);
  g_free (read);
}

static void
update_notice (RoostThreadPage *self)
{
  Notice notice = { .is_busy = self->is_fetching };
  if (self->is_fetching)
    notice.description = _ ("Asking relays for the rest…");
  else if (!self->has_focus)
    notice =
        (Notice){ .description = _ ("It was deleted, or no relay that could be reached has it."),
                  .button = _ ("Try Again") };
  roost_placeholder_show (self->notice, notice);
}

static void
refresh_row (GtkWidget *row, guint index, void *data)
{
  RoostThreadPage *self = data;
  roost_branch_set_depth (ROOST_BRANCH (row), g_array_index (self->rows, ThreadRow, index).depth);
  roost_note_row_refresh (ROOST_NOTE_ROW (adw_bin_get_child (ADW_BIN (row))));
}

static void
on_read (void *owner, void *job, const GError *error)
{
  RoostThreadPage *self = owner;
  const ThreadRead *read = job;
  RoostRowList *list = roost_page_get_list (owner);
  g_clear_object (&self->reading);
  if (error != NULL) {
    roost_placeholder_show_error (self->notice, error);
    return;
  }

  bool is_found_now = read->has_focus && !self->has_focus;
  g_array_unref (self->rows);
  self->rows = g_array_ref (read->rows);
  self->focus_index = read->focus_index;
  self->has_focus = read->has_focus;
  roost_row_list_update (list, self->rows->len, (guint *) read->moves->data);
  roost_row_list_foreach (list, refresh_row, self);
  if (is_found_now)
    roost_row_list_scroll_to (list, self->focus_index, -CONTEXT_PIXELS);
  update_notice (self);
  if (self->is_stale)
    refresh (self);
}

static void
refresh (RoostThreadPage *self)
{
  static const ReadingType type = { run_read, on_read, free_read };
  self->is_stale = self->reading != NULL;
  if (self->is_stale)
    return;

  RoostLibrary *library = roost_page_get_library (ROOST_PAGE (self));
  ThreadRead read = { .viewer = viewer_ref (roost_library_get_viewer (library)),
                      .focus = pointer_copy (roost_page_get_route (ROOST_PAGE (self))->pointer),
                      .old_rows = g_array_ref (self->rows),
                      .rows = g_array_new (FALSE, FALSE, sizeof (ThreadRow)),
                      .moves = g_array_new (FALSE, FALSE, sizeof (guint)) };
  g_array_set_clear_func (read.rows, thread_row_clear);
  reading_start (roost_library_get_store (library), &type, g_memdup2 (&read, sizeof read),
                 cancel_and_renew (&self->reading), self);
}

static void
on_fetched (json_t *result G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED, void *data)
{
  RoostThreadPage *self = data;
  self->is_fetching = false;
  refresh (self);
}

static void
fetch (RoostThreadPage *self)
{
  RoostPage *page = ROOST_PAGE (self);
  self->is_fetching = true;
  update_notice (self);
  roost_service_fetch (roost_library_get_service (roost_page_get_library (page)),
                       roost_page_get_route (page)->pointer, cancel_and_renew (&self->fetching),
                       on_fetched, self);
}

static GtkWidget *
build_row (guint index, void *data)
{
  RoostThreadPage *self = data;
  const ThreadRow *row = &g_array_index (self->rows, ThreadRow, index);
  GtkWidget *note = roost_note_row_new_in_thread (roost_page_get_library (data), row->pointer,
                                                  index == self->focus_index);
  return roost_branch_new (note, row->depth);
}

static RoostRowList *
roost_thread_page_open (RoostPage *page)
{
  RoostThreadPage *self = ROOST_THREAD_PAGE (page);
  RoostLibrary *library = roost_page_get_library (page);
  RoostRowList *list = roost_page_add_list (page, build_row);
  self->notice = g_object_new (ROOST_TYPE_PLACEHOLDER, NULL);
  roost_row_list_set_footer (list, GTK_WIDGET (self->notice));
  roost_page_set_title (page, _ ("Thread"));

  listen_to (self->notice, "clicked", fetch, self);
  listen_to (roost_library_get_service (library), "connected", fetch, self);
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (refresh));
  fetch (self);
  return list;
}

static void
roost_thread_page_dispose (GObject *object)
{
  RoostThreadPage *self = ROOST_THREAD_PAGE (object);
  cancel_and_clear (&self->reading);
  cancel_and_clear (&self->fetching);
  g_clear_pointer (&self->rows, g_array_unref);
  G_OBJECT_CLASS (roost_thread_page_parent_class)->dispose (object);
}

static void
roost_thread_page_class_init (RoostThreadPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_thread_page_dispose;
  ROOST_PAGE_CLASS (klass)->open = roost_thread_page_open;
}

static void
roost_thread_page_init (RoostThreadPage *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (ThreadRow));
}
