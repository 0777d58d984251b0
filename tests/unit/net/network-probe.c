/* Lets tests/e2e/test_network.py drive relay/net: it reads commands and prints what happens, one
 * JSON array a line, until its input ends. The arguments are for the listed resolver. */
#include <glib-unix.h>
#include <stdio.h>

#include "relay/net/media-cache.h"
#include "relay/net/network-private.h"
#include "relay/net/nip05.h"
#include "relay/net/relay-info.h"
#include "relay/net/websocket-client.h"
#include "store/event/json-string.h"
#include "tests/unit/net/listed-resolver.h"

typedef struct {
  Network *network;
  WebsocketClient *client;
  MediaCache *media;
  GCancellable *cancellable;
  char *reaction; /* what to do within the next `received`: "pause" or "free" */
  unsigned requests;
  bool input_has_ended;
} Probe;

static void
say (const char *format, ...)
{
  va_list values;
  va_start (values, format);
  g_autoptr (json_t) line = json_vpack_ex (NULL, 0, format, values);
  va_end (values);

  g_autofree char *text = json_dumps (line, JSON_COMPACT);
  puts (text);
}

static void
on_opened (void *data G_GNUC_UNUSED)
{
  say ("[s]", "opened");
}

static void
on_received (Text message, void *data)
{
  Probe *probe = data;
  say ("[s, s%]", "received", message.data, message.length);

  g_autofree char *reaction = g_steal_pointer (&probe->reaction);
  if (g_strcmp0 (reaction, "pause") == 0)
    websocket_client_set_paused (probe->client, true);
  else if (g_strcmp0 (reaction, "free") == 0)
    g_clear_pointer (&probe->client, websocket_client_free);
}

static void
on_oversized (void *data G_GNUC_UNUSED)
{
  say ("[s]", "oversized");
}

static void
on_ended (const WebsocketEnd *end, void *data)
{
  static const char *const kinds[] = {
    [WEBSOCKET_END_DENIED] = "denied",   [WEBSOCKET_END_DNS] = "dns",
    [WEBSOCKET_END_CONNECT] = "connect", [WEBSOCKET_END_PROXY] = "proxy",
    [WEBSOCKET_END_TLS] = "tls",         [WEBSOCKET_END_HTTP] = "http",
    [WEBSOCKET_END_DROPPED] = "dropped",
  };
  Probe *probe = data;
  say ("[s, s, i, s]", "ended", kinds[end->kind], (int) end->http_status, end->message);
  g_clear_pointer (&probe->client, websocket_client_free);
}

/* Takes over @result. */
static void
finish_request (Probe *probe, json_t *result, const GError *error)
{
  probe->requests--;
  if (result != NULL)
    say ("[s, o]", "fetched", result);
  else
    say ("[s, s]", g_error_matches (error, ROOST_ERROR, ROOST_ERROR_DENIED) ? "denied" : "failed",
         error->message);
}

static void
on_info (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *probe)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (RelayInfo) info = relay_info_fetch_finish (result, &error);
  finish_request (probe,
                  info == NULL ? NULL : json_pack ("[s?, i]", info->name, info->max_subscriptions),
                  error);
}

static void
on_nip05 (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *probe)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Nip05Record) record = nip05_resolve_finish (result, &error);
  json_t *found = record != NULL ? json_pack ("[s]", bytes32_to_hex (&record->pubkey).text) : NULL;
  for (unsigned i = 0; record != NULL && i < record->relays->len; i++)
    json_array_append_new (found, json_string (record->relays->pdata[i]));
  finish_request (probe, found, error);
}

static void
on_media (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *probe)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = media_cache_fetch_finish (result, &error);
  finish_request (probe, path != NULL ? json_string (path) : NULL, error);
}

static void
configure (Probe *probe, json_t *options)
{
  PolicySettings settings = { 0 };
  int offline = false;
  int allow_private = false;
  g_assert_cmpint (json_unpack (options, "{s?s, s?s, s?b, s?b, s?i !}", "proxy", &settings.proxy,
                                "ca_file", &settings.ca_file, "offline", &offline, "allow_private",
                                &allow_private, "patience_ms", &probe->network->patience_ms),
                   ==, 0);
  settings.offline = offline;
  settings.allow_private_hosts = allow_private;
  network_configure (probe->network, &settings);
}

static void
fetch (Probe *probe, const char *verb, const char *target, NamedBy named_by, const json_t *command)
{
  probe->requests++;
  if (g_str_equal (verb, "info")) {
    relay_info_fetch (probe->network, target, named_by, probe->cancellable, on_info, probe);
  } else if (g_str_equal (verb, "nip05")) {
    nip05_resolve (probe->network, target, named_by, probe->cancellable, on_nip05, probe);
  } else {
    g_assert_cmpstr (verb, ==, "media");
    MediaRequest request = { target, named_by, json_string_value (json_array_get (command, 3)),
                             (uint64_t) json_integer_value (json_array_get (command, 4)) };
    g_autofree char *folder = g_path_get_dirname (request.path);
    if (probe->media == NULL)
      probe->media = media_cache_new (folder);
    media_cache_fetch (probe->media, probe->network, &request, probe->cancellable, on_media, probe);
  }
}

static void
obey (Probe *probe, const json_t *command)
{
  static const WebsocketCallbacks callbacks = { on_opened, on_received, on_oversized, on_ended };
  const char *verb = json_string_value (json_array_get (command, 0));
  json_t *argument = json_array_get (command, 1);
  Text text = json_string_text (argument);
  NamedBy named_by = (NamedBy) json_integer_value (json_array_get (command, 2));

  if (g_str_equal (verb, "configure")) {
    configure (probe, argument);
  } else if (g_str_equal (verb, "open")) {
    g_clear_pointer (&probe->client, websocket_client_free);
    probe->client = websocket_client_new (probe->network, text.data, named_by, &callbacks, probe);
  } else if (g_str_equal (verb, "send")) {
    if (!websocket_client_send (probe->client, text))
      say ("[s]", "unsent");
  } else if (g_str_equal (verb, "pause")) {
    websocket_client_set_paused (probe->client, json_is_true (argument));
  } else if (g_str_equal (verb, "react")) {
    probe->reaction = g_strdup (text.data);
  } else if (g_str_equal (verb, "ping")) {
    say ("[s]", "pong");
  } else if (g_str_equal (verb, "cancel")) {
    g_cancellable_cancel (probe->cancellable);
  } else {
    fetch (probe, verb, text.data, named_by, command);
  }
}

static int
on_input (GIOChannel *input, GIOCondition condition G_GNUC_UNUSED, void *data)
{
  Probe *probe = data;
  g_autofree char *line = NULL;
  probe->input_has_ended =
      g_io_channel_read_line (input, &line, NULL, NULL, NULL) != G_IO_STATUS_NORMAL;
  if (probe->input_has_ended)
    return G_SOURCE_REMOVE;

  g_autoptr (json_t) command = json_parse (text_of (line), NULL);
  obey (probe, command);
  return G_SOURCE_CONTINUE;
}

int
main (int argc G_GNUC_UNUSED, char **argv)
{
  setvbuf (stdout, NULL, _IOLBF, 0);
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  listed_resolver_install (argv + 1);

  Probe probe = { network_new (&(PolicySettings){ 0 }), .cancellable = g_cancellable_new () };
  g_autoptr (GIOChannel) input = g_io_channel_unix_new (STDIN_FILENO);
  g_io_channel_set_buffer_size (input, 1 << 16);
  g_io_add_watch (input, G_IO_IN | G_IO_HUP, on_input, &probe);
  while (!probe.input_has_ended)
    g_main_context_iteration (NULL, true);

  g_clear_pointer (&probe.client, websocket_client_free);
  network_free (probe.network);
  while (probe.requests > 0)
    g_main_context_iteration (NULL, true);

  g_clear_pointer (&probe.media, media_cache_unref);
  g_object_unref (probe.cancellable);
  g_free (probe.reaction);
  return 0;
}
