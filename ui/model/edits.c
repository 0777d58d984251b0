#include "ui/model/edits.h"

#include <gio/gio.h>

#include "daemon/config/config.h"
#include "store/state/reading-position.h"

#define MEMORY_SPACE STATE_OWN_PREFIX "reader"

struct Edits {
  const Paths *paths;
  State *state;
  EditedFunc edited;
  void *data;
  GThreadPool *worker;
  GCancellable *freed;
};

typedef struct Edit Edit;
struct Edit {
  EditTarget target;
  bool (*apply) (const Edits *edits, const Edit *edit, GError **error);
  char *name, *value;
  bool present;
  StateList list;
  EventPosition position;
};

static void
edit_free (void *data)
{
  Edit *edit = data;
  g_free (edit->name);
  g_free (edit->value);
  g_free (edit);
}

static void
work (void *item, void *edits)
{
  g_autoptr (GTask) task = item;
  const Edit *edit = g_task_get_task_data (task);
  GError *error = NULL;
  if (edit->apply (edits, edit, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_done (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
  Edits *edits = data;
  const Edit *edit = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_task_propagate_boolean (G_TASK (result), &error);
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    edits->edited (edit->target, error, edits->data);
}

static void
submit (Edits *edits, Edit edit, const char *name, const char *value)
{
  edit.name = g_strdup (name);
  edit.value = g_strdup (value);
  GTask *task = g_task_new (NULL, edits->freed, on_done, edits);
  g_task_set_task_data (task, g_memdup2 (&edit, sizeof edit), edit_free);
  if (edits->worker == NULL)
    edits->worker = g_thread_pool_new (work, edits, 1, FALSE, NULL);
  g_thread_pool_push (edits->worker, task, NULL);
}

Edits *
edits_new (const Paths *paths, State *state, EditedFunc edited, void *data)
{
  Edits *edits = g_new (Edits, 1);
  *edits = (Edits){ paths, state, edited, data, NULL, g_cancellable_new () };
  return edits;
}

void
edits_flush (Edits *edits)
{
  if (edits->worker != NULL)
    g_thread_pool_free (g_steal_pointer (&edits->worker), FALSE, TRUE);
}

void
edits_free (Edits *edits)
{
  edits_flush (edits);
  g_cancellable_cancel (edits->freed);
  g_object_unref (edits->freed);
  g_free (edits);
}

static bool
apply_setting (const Edits *edits, const Edit *edit, GError **error)
{
  return config_set (edits->paths, edit->name, (const char *[]){ edit->value, NULL }, error);
}

void
edits_set_setting (Edits *edits, const char *name, const char *value)
{
  submit (edits, (Edit){ .target = EDIT_SETTING, .apply = apply_setting }, name, value);
}

static bool
apply_list_setting (const Edits *edits, const Edit *edit, GError **error)
{
  return (edit->present ? config_add : config_remove) (edits->paths, edit->name, edit->value,
                                                       error);
}

void
edits_list_setting (Edits *edits, const char *name, const char *item, bool present)
{
  submit (edits, (Edit){ .target = EDIT_SETTING, .apply = apply_list_setting, .present = present },
          name, item);
}

static bool
apply_list (const Edits *edits, const Edit *edit, GError **error)
{
  return (edit->present ? state_list_add : state_list_remove) (edits->state, edit->list,
                                                               edit->value, error);
}

void
edits_list (Edits *edits, StateList list, const char *item, bool present)
{
  submit (edits,
          (Edit){ .target = EDIT_LIST, .apply = apply_list, .list = list, .present = present },
          NULL, item);
}

static bool
apply_position (const Edits *edits, const Edit *edit, GError **error)
{
  return reading_position_save (edits->state, edit->name, &edit->position, error);
}

void
edits_save_position (Edits *edits, const char *feed, const EventPosition *position)
{
  submit (edits, (Edit){ .target = EDIT_MEMORY, .apply = apply_position, .position = *position },
          feed, NULL);
}

static bool
apply_memory (const Edits *edits, const Edit *edit, GError **error)
{
  return state_set (edits->state, MEMORY_SPACE, edit->name, edit->value, error);
}

void
edits_remember (Edits *edits, const char *key, int value)
{
  g_autofree char *text = g_strdup_printf ("%d", value);
  submit (edits, (Edit){ .target = EDIT_MEMORY, .apply = apply_memory }, key, text);
}

int
edits_recall (Edits *edits, const char *key, int fallback)
{
  g_autofree char *text = NULL;
  gint64 value;
  bool found = state_get (edits->state, MEMORY_SPACE, key, &text, NULL) && text != NULL &&
               g_ascii_string_to_signed (text, 10, 0, G_MAXINT16, &value, NULL);
  return found ? (int) value : fallback;
}
