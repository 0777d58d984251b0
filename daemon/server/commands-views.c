/* The views of store/views as commands. They run on workers, as some read a great deal. */
#include "daemon/server/daemon.h"
#include "store/views/commands.h"

typedef struct {
  Store *store;
  State *state;
  GMutex lock;
  Viewer *viewer; /* NULL before the first use */
  ViewMemo memo;
} Views;

static void
views_free (void *data)
{
  Views *views = data;

  g_clear_pointer (&views->viewer, viewer_unref);
  view_memo_clear (&views->memo);
  g_mutex_clear (&views->lock);
  g_free (views);
}

static Viewer *
current_viewer (Views *views, Snapshot *snapshot, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&views->lock);

  if (views->viewer == NULL)
    views->viewer = viewer_load (views->state, snapshot, NULL, error);
  else if (!viewer_refresh (&views->viewer, views->state, snapshot, NULL, error))
    return NULL;
  return views->viewer != NULL ? viewer_ref (views->viewer) : NULL;
}

static void
run_view (Call *call, void *data)
{
  Views *views = data;
  GError *error = NULL;
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (Snapshot) snapshot = store_snapshot (views->store, &error);
  g_autoptr (Viewer) viewer = snapshot != NULL ? current_viewer (views, snapshot, &error) : NULL;
  ViewRequest request = { .viewer = viewer,
                          .snapshot = snapshot,
                          .arguments = call_get_arguments (call),
                          .cancellable = call_get_cancellable (call),
                          .memo = &views->memo };
  ViewReply reply = { .json = json };

  if (viewer != NULL &&
      view_command_run (view_command_find (call_get_name (call)), &request, &reply, &error))
    call_reply_text (call, g_steal_pointer (&json));
  else
    call_fail (call, error);
}

void
commands_add_views (Daemon *daemon)
{
  Views *views = g_new0 (Views, 1);

  views->store = daemon->store;
  views->state = daemon->state;
  g_mutex_init (&views->lock);
  daemon_keep (daemon, views, views_free);

  for (size_t i = 0; view_command_name (i) != NULL; i++)
    commands_add (daemon->commands, view_command_name (i), COMMAND_IN_ORDER, run_view, views);
}
