#include "relay/net/websocket-context.h"

enum {
  HEADER_MAX_BYTES = 16384,
  HANDSHAKE_STEP_SECONDS = 30,
};

/* What matters to users reaches them as an error of the connection concerned. */
static void
log_line (int level G_GNUC_UNUSED, const char *line)
{
  g_debug ("libwebsockets: %.*s", (int) strcspn (line, "\n"), line);
}

struct lws_context_creation_info
websocket_vhost_defaults (void)
{
  return (struct lws_context_creation_info){
    .port = CONTEXT_PORT_NO_LISTEN,
    .uid = -1,
    .gid = -1,
    .max_http_header_data = HEADER_MAX_BYTES,
    .http_proxy_address = "",
    .connect_timeout_secs = HANDSHAKE_STEP_SECONDS,
  };
}

struct lws_context *
websocket_context_new (GError **error)
{
  lws_set_log_level (LLL_ERR | LLL_WARN, log_line);

  /* libwebsockets never runs this loop; it only asks it for its context. */
  GMainLoop *loop = g_main_loop_new (NULL, false);
  void *loops[] = { loop };

  struct lws_context_creation_info info = websocket_vhost_defaults ();
  info.options = LWS_SERVER_OPTION_GLIB | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                 LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
  info.foreign_loops = loops;
  info.user = loop;
  info.pt_serv_buf_size = WEBSOCKET_BUFFER_BYTES;
  info.timeout_secs = HANDSHAKE_STEP_SECONDS;

  struct lws_context *context = lws_create_context (&info);
  if (context == NULL) {
    g_main_loop_unref (loop);
    roost_set_error (error, ROOST_ERROR_UNSUPPORTED,
                     "libwebsockets cannot start; it needs its GLib plug-in, which Debian packs as "
                     "libwebsockets-evlib-glib");
  }
  return context;
}

void
websocket_context_free (struct lws_context *context)
{
  GMainLoop *loop = lws_context_user (context);
  lws_context_destroy (context);
  g_main_loop_unref (loop);
}
