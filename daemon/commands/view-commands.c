#include "daemon/commands/view-commands.h"

#include "store/views/json/commands.h"

struct ViewCommands {
  Store *store;
  State *state;
  GMutex lock;
  Viewer *viewer; /* NULL before the first use */
  ViewMemo memo;
};

void
view_commands_free (ViewCommands *views)
{
  g_clear_pointer (&views->viewer, viewer_unref);
  view_memo_clear (&views->memo);
  g_mutex_clear (&views->lock);
  g_free (views);
}

static Viewer *
current_viewer (ViewCommands *views, Snapshot *snapshot, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&views->lock);

  return viewer_refresh (&views->viewer, views->state, snapshot, NULL, error)
             ? viewer_ref (views->viewer)
             : NULL;
}

static void
run_view (Call *call, void *data)
{
  ViewCommands *views = data;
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

ViewCommands *
view_commands_add (Commands *commands, Store *store, State *state)
{
  ViewCommands *views = g_new0 (ViewCommands, 1);

  views->store = store;
  views->state = state;
  g_mutex_init (&views->lock);

  for (size_t i = 0; view_command_name (i) != NULL; i++)
    commands_add (commands, view_command_name (i), COMMAND_IN_ORDER, run_view, views);
  return views;
}
