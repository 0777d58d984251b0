#include "daemon/server/reload.h"

#include <stdlib.h>

#include "store/state/lists.h"
#include "store/system/watch.h"

/* An editor may empty or remove the file before it writes it. Taking that for the user's wish would
 * drop the proxy and reset the size cap, so a change is read only once the file has come to rest.
 */
#define SETTLE_MS 100

struct Reload {
  Daemon *daemon;
  GPtrArray *watches;
  unsigned timer;
  GThreadPool *publisher; /* one thread, which keeps the order */
};

typedef struct {
  Settings *settings;
  Call *call; /* or NULL */
} Publication;

static void
publish (State *state, const Settings *settings, Call *call)
{
  g_autoptr (GError) error = NULL;

  if (!state_publish_settings (state, settings->account, (const Pubkey *) settings->follows->data,
                               settings->follows->len, &error))
    g_warning ("cannot record the account and the follows: %s", error->message);

  if (call != NULL && error != NULL)
    call_fail (call, g_steal_pointer (&error));
  else if (call != NULL)
    call_reply (call, NULL);
}

static void
run_publication (void *job, void *data)
{
  g_autofree Publication *publication = job;
  Daemon *daemon = data;

  publish (daemon->state, publication->settings, publication->call);
  settings_unref (publication->settings);
}

static void
configure_network (Daemon *daemon)
{
  const Settings *settings = daemon->settings;
  g_autoptr (GPtrArray) relays = g_ptr_array_new ();

  g_ptr_array_extend (relays, settings->relays, NULL, NULL);
  g_ptr_array_add (relays, NULL);

  PolicySettings policy = {
    .offline = settings->offline,
    .allow_private_hosts = settings->allow_private_hosts,
    .no_discovery = settings->no_discovery,
    .relays = (const char *const *) relays->pdata,
    .proxy = settings->proxy,
    .ca_file = g_getenv ("SSL_CERT_FILE"),
  };
  if (daemon->network == NULL)
    daemon->network = network_new (&policy);
  else
    network_configure (daemon->network, &policy);
}

void
reload_apply_first (Reload *reload)
{
  configure_network (reload->daemon);
  publish (reload->daemon->state, reload->daemon->settings, NULL);
}

/* Takes over @settings. */
static void
apply (Daemon *daemon, Settings *settings)
{
  Settings *old = daemon->settings;

  daemon->settings = settings;
  daemon->hub->settings = settings;
  logging_set_level (daemon->options.logging, settings->log_level);
  configure_network (daemon);
  sync_set_settings (daemon->sync, settings);
  upkeep_set_max_size (daemon->upkeep, settings->max_size);
  settings_unref (old);
}

void
reload_run (Reload *reload, Call *call)
{
  Daemon *daemon = reload->daemon;
  GError **error = &daemon->settings_error;

  g_clear_handle_id (&reload->timer, g_source_remove);
  g_clear_error (error);

  g_autoptr (Settings) settings = settings_load (daemon->paths->settings, daemon->flags, error);
  if (settings == NULL) {
    g_warning ("keeping the old settings: %s", (*error)->message);
    if (call != NULL)
      call_fail (call, g_error_copy (*error));
    return;
  }

  /* A port that is taken is no fault of the file, and must not hold back, say, a new proxy. */
  if (!websocket_server_configure (daemon->websocket_server, settings, error)) {
    g_warning ("%s", (*error)->message);
    if (call != NULL)
      call_fail (g_steal_pointer (&call), g_error_copy (*error));
  }

  Publication publication = { settings_ref (settings), call };
  apply (daemon, g_steal_pointer (&settings));
  g_thread_pool_push (reload->publisher, g_memdup2 (&publication, sizeof publication), NULL);
  g_debug ("the settings were read again");
}

static gboolean
on_settled (void *data)
{
  Reload *reload = data;

  reload->timer = 0;
  if (g_file_test (reload->daemon->paths->settings, G_FILE_TEST_EXISTS))
    reload_run (reload, NULL);
  return G_SOURCE_REMOVE;
}

static void
on_file_changed (void *data)
{
  Reload *reload = data;

  g_clear_handle_id (&reload->timer, g_source_remove);
  reload->timer = g_timeout_add (SETTLE_MS, on_settled, reload);
}

static bool
add_watch (Reload *reload, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  Watch *watch = watch_new (folder, name, on_file_changed, reload, error);

  if (watch != NULL)
    g_ptr_array_add (reload->watches, watch);
  return watch != NULL;
}

Reload *
reload_new (Daemon *daemon)
{
  const char *path = daemon->paths->settings;
  g_autofree char *target =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? realpath (path, NULL) : NULL;
  g_autoptr (GError) error = NULL;
  Reload *reload = g_new (Reload, 1);

  *reload = (Reload){
    .daemon = daemon,
    .watches = g_ptr_array_new_with_free_func ((GDestroyNotify) watch_free),
    .publisher = g_thread_pool_new (run_publication, daemon, 1, false, NULL),
  };
  if (!add_watch (reload, path, &error) || (target != NULL && !add_watch (reload, target, &error)))
    g_warning ("changes to the settings will need a SIGHUP: %s", error->message);
  return reload;
}

void
reload_free (Reload *reload)
{
  g_clear_handle_id (&reload->timer, g_source_remove);
  g_ptr_array_unref (reload->watches);
  g_thread_pool_free (reload->publisher, false, true);
  g_free (reload);
}
