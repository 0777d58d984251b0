/* The load under which a daemon must stay fair: 500 websockets with 20 subscriptions each, 1,000
 * new events a second, a client that has stopped reading, and one that exports the store again and
 * again. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>

#include "relay/wire/client-message.h"
#include "tests/bench/timer/connection.h"
#include "tests/bench/timer/timer.h"

#define EVERYTHING "[\"REQ\",\"all\",{}]"

enum {
  LISTENERS = 500,
  SUBSCRIPTIONS_EACH = 20,
  TOPICS = 2000,
  COPIES = LISTENERS * SUBSCRIPTIONS_EACH / TOPICS, /* the subscriptions that want each event */
  EVENTS_A_SECOND = 1000,
  PATIENCE_SECONDS = 10, /* for the last deliveries */
  /* The listeners come first among the connections. */
  PUBLISHER = LISTENERS,
  EXPORTER,
  STALLED,
  CONNECTIONS,
};

typedef struct {
  GPtrArray *connections;
  GPtrArray *messages; /* the EVENT messages to publish */
  unsigned published;
  bool *was_delivered; /* for each event and copy */
  unsigned delivered, doubled, stray, exported;
  int64_t start, last_export, longest_pause; /* the last is of the export */
} Load;

static void
load_clear (Load *load)
{
  g_ptr_array_unref (load->connections);
  g_ptr_array_unref (load->messages);
  g_free (load->was_delivered);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Load, load_clear)

static bool
subscribe (Connection *connection, unsigned listener, GError **error)
{
  for (unsigned i = 0; i < SUBSCRIPTIONS_EACH; i++) {
    unsigned number = listener * SUBSCRIPTIONS_EACH + i;
    g_autofree char *request = g_strdup_printf (
        "[\"REQ\",\"%u\",{\"#t\":[\"probe-%u\"],\"limit\":0}]", number, number % TOPICS);
    if (!connection_send (connection, text_of (request), error))
      return false;
  }
  for (unsigned ready = 0; ready < SUBSCRIPTIONS_EACH;) {
    Text message;
    if (!connection_receive (connection, &message, error))
      return false;
    ready += message_is (message, "EOSE");
  }
  return true;
}

static bool
connect_all (Load *load, const char *port, const char *socket_path, GError **error)
{
  for (unsigned i = 0; i < CONNECTIONS; i++) {
    Connection *connection = connection_open (i == EXPORTER ? socket_path : port, error);
    if (connection == NULL)
      return false;
    g_ptr_array_add (load->connections, connection);
    if (i < LISTENERS
            ? !subscribe (connection, i, error)
            : i != PUBLISHER && !connection_send (connection, text_of (EVERYTHING), error))
      return false;
  }
  return true;
}

static unsigned
number_after (Text message, const char *prefix)
{
  const char *found = memmem (message.data, message.length, prefix, strlen (prefix));
  return found != NULL ? (unsigned) g_ascii_strtoull (found + strlen (prefix), NULL, 10) : UINT_MAX;
}

static void
note_delivery (Load *load, unsigned listener, Text message)
{
  unsigned subscription = number_after (message, "\",\"");
  unsigned event = number_after (message, "\"content\":\"");
  if (event >= load->published || subscription / SUBSCRIPTIONS_EACH != listener ||
      subscription % TOPICS != event % TOPICS) {
    load->stray++;
    return;
  }
  bool *was_delivered = &load->was_delivered[event * COPIES + subscription / TOPICS];
  load->doubled += *was_delivered;
  load->delivered += !*was_delivered;
  *was_delivered = true;
}

static void
note_export_pause (Load *load)
{
  int64_t now = g_get_monotonic_time ();
  load->longest_pause = MAX (load->longest_pause, now - load->last_export);
  load->last_export = now;
}

static bool
read_from (Load *load, unsigned number, GError **error)
{
  Connection *connection = load->connections->pdata[number];
  if (!connection_fill (connection, error))
    return false;
  unsigned exported = load->exported;
  for (Text message; connection_take (connection, &message);) {
    if (number < LISTENERS)
      note_delivery (load, number, message);
    /* New events reach the exporter even if the stored ones do not. */
    load->exported += number == EXPORTER && message_is (message, "EVENT") &&
                      memmem (message.data, message.length, "\"probe-", 7) == NULL;
    if (message_is (message, "EOSE") && !connection_send (connection, text_of (EVERYTHING), error))
      return false;
  }
  if (load->exported > exported)
    note_export_pause (load);
  return true;
}

static bool
run (Load *load, GError **error)
{
  struct pollfd fds[STALLED];
  for (unsigned i = 0; i < STALLED; i++)
    fds[i] = (struct pollfd){ connection_get_fd (load->connections->pdata[i]), POLLIN, 0 };

  unsigned count = load->messages->len;
  int64_t due = 0;
  load->start = load->last_export = g_get_monotonic_time ();
  while (load->delivered < count * COPIES && due < count + PATIENCE_SECONDS * EVENTS_A_SECOND) {
    due = (g_get_monotonic_time () - load->start) * EVENTS_A_SECOND / G_USEC_PER_SEC;
    while (load->published < MIN (due, count))
      if (!connection_send (load->connections->pdata[PUBLISHER],
                            text_of (load->messages->pdata[load->published++]), error))
        return false;

    if (poll (fds, STALLED, 1) < 0)
      return roost_fail_errno (error, errno, "cannot poll");
    for (unsigned i = 0; i < STALLED; i++)
      if (fds[i].revents != 0 && !read_from (load, i, error))
        return false;
  }
  return true;
}

bool
apply_load (char **arguments, GError **error)
{
  guint64 seconds;
  if (!g_ascii_string_to_unsigned (arguments[2], 10, 1, 3600, &seconds, error))
    return false;
  unsigned count = (unsigned) seconds * EVENTS_A_SECOND;
  g_auto (Load) load = {
    .connections = g_ptr_array_new_with_free_func ((GDestroyNotify) connection_free),
    .messages = g_ptr_array_new_with_free_func (g_free),
    .was_delivered = g_new0 (bool, (size_t) count *COPIES),
  };
  for (unsigned i = 0; i < count; i++) {
    g_autoptr (Event) event = make_probe_event (i % TOPICS, i);
    GString *message = g_string_new (NULL);
    client_message_append_event (message, event);
    g_ptr_array_add (load.messages, g_string_free (message, false));
  }
  if (!connect_all (&load, arguments[0], arguments[1], error))
    return false;

  puts ("ready");
  fflush (stdout);
  if (!run (&load, error))
    return false;
  note_export_pause (&load);
  double elapsed = (double) (g_get_monotonic_time () - load.start) / G_USEC_PER_SEC;
  printf ("{\"due\":%u,\"delivered\":%u,\"doubled\":%u,\"stray\":%u,\"exported\":%u,"
          "\"rate\":%f,\"pause\":%f}\n",
          count * COPIES, load.delivered, load.doubled, load.stray, load.exported,
          load.published / elapsed, (double) load.longest_pause / G_USEC_PER_SEC);
  return true;
}
