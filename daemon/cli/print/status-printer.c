#include "daemon/cli/print/status-printer.h"

#include <time.h>

#include "daemon/cli/print/kind-names.h"
#include "daemon/cli/print/members.h"
#include "store/event/reference.h"

enum {
  KINDS_SHOWN = 10,
  MAX_URL_COLUMNS = 40,
};

typedef struct {
  char text[32];
} Short;

static Short
show_size (long long bytes)
{
  static const char *const units[] = { "KiB", "MiB", "GiB", "TiB" };
  double amount = (double) bytes / 1024;
  size_t unit = 0;
  for (; amount >= 1000 && unit + 1 < G_N_ELEMENTS (units); unit++)
    amount /= 1024;
  Short shown;
  g_snprintf (shown.text, sizeof shown.text, "%.1f %s", amount, units[unit]);
  return shown;
}

static Short
show_time (time_t time)
{
  Short shown = { "?" };
  struct tm local;
  if (localtime_r (&time, &local) != NULL)
    strftime (shown.text, sizeof shown.text, "%F %T", &local);
  return shown;
}

static void
print_heading (Output *output, const char *heading)
{
  if (output->buffer->len > 0)
    output_end_line (output);
  output_text (output, STYLE_STRONG, text_of (heading));
  output_end_line (output);
}

/* Prints nothing if there is no such member. */
static void
print_trouble (Output *output, const char *lead, const json_t *object, const char *name)
{
  if (member_text (object, name).length == 0)
    return;
  output_printf (output, STYLE_BAD, "%s%s", lead, member_string (object, name));
  output_end_line (output);
}

static void
print_key (Output *output, const char *label, const json_t *object, const char *name)
{
  Pubkey key;
  g_autofree char *npub = member_bytes32 (object, name, &key) ? reference_encode_npub (&key) : NULL;
  output_field (output, label, "%s", npub != NULL ? npub : "none");
}

static int
largest_first (const void *a, const void *b)
{
  long long left = member_integer (*(json_t *const *) a, "bytes");
  long long right = member_integer (*(json_t *const *) b, "bytes");
  return (left < right) - (left > right);
}

static void
print_kinds (Output *output, const json_t *kinds)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  for (size_t i = 0; i < json_array_size (kinds); i++)
    g_ptr_array_add (sorted, json_array_get (kinds, i));
  g_ptr_array_sort (sorted, largest_first);
  if (sorted->len > 0)
    print_heading (output, "   Kind                      Events        Size");

  long long other_events = 0, other_bytes = 0;
  for (unsigned i = 0; i < sorted->len; i++) {
    long long kind = member_integer (sorted->pdata[i], "kind");
    long long events = member_integer (sorted->pdata[i], "events");
    long long bytes = member_integer (sorted->pdata[i], "bytes");
    if (i < KINDS_SHOWN) {
      output_line (output, "  %5lld %-15s %11lld %11s", kind, kind_name (kind), events,
                   show_size (bytes).text);
    } else {
      other_events += events;
      other_bytes += bytes;
    }
  }
  if (other_events > 0)
    output_line (output, "  %5s %-15s %11lld %11s", "", "all others", other_events,
                 show_size (other_bytes).text);
}

static void
print_store (Output *output, const json_t *store)
{
  long long log = member_integer (store, "log_bytes"),
            index = member_integer (store, "index_bytes");
  print_heading (output, "Store");
  output_field (output, "Folder", "%s", member_string (store, "path"));
  output_field (output, "Events", "%lld", member_integer (store, "events"));
  output_field (output, "Size", "%s (log %s, indexes %s)", show_size (log + index).text,
                show_size (log).text, show_size (index).text);
  if (member_integer (store, "dead_bytes") > 0)
    output_field (output, "To compact", "%s",
                  show_size (member_integer (store, "dead_bytes")).text);
  if (json_is_integer (json_object_get (store, "max_size")))
    output_field (output, "Size cap", "%s", show_size (member_integer (store, "max_size")).text);
  if (member_integer (store, "evicted_until") > 1) /* 1: only strangers lost events */
    output_field (output, "Evicted", "notes up to %s",
                  show_time (member_integer (store, "evicted_until")).text);
  if (member_integer (store, "damaged_at") > 0)
    output_field (output, "Damage", "last cost events on %s",
                  show_time (member_integer (store, "damaged_at")).text);
  print_kinds (output, json_object_get (store, "kinds"));
}

static void
print_work (Output *output, const json_t *status)
{
  const json_t *sync = json_object_get (status, "sync");
  const json_t *ingest = json_object_get (status, "ingest");
  const json_t *clients = json_object_get (status, "clients");
  if (sync != NULL) {
    output_field (output, "Sync", "%s; connections: %lld", member_string (sync, "mode"),
                  member_integer (sync, "connections"));
    if (strcmp (member_string (sync, "mode"), "catching-up") == 0)
      output_field (output, "History", "%d%% covered",
                    (int) (100 * member_number (sync, "progress")));
    output_field (output, "Follows", "%lld; out of reach: %lld", member_integer (sync, "follows"),
                  member_integer (sync, "unreached"));
  }
  output_field (output, "Ingest", "%s, %.0f events a second; %lld to verify, %lld to write",
                member_string (ingest, "mode"), member_number (ingest, "events_per_second"),
                member_integer (ingest, "verify_queue"), member_integer (ingest, "write_queue"));
  output_field (output, "This run", "%lld new, %lld duplicate, %lld declined, %lld invalid",
                member_integer (ingest, "added"), member_integer (ingest, "duplicates"),
                member_integer (ingest, "declined"), member_integer (ingest, "invalid"));
  output_field (output, "Clients", "%lld on the socket, %lld by websocket, %lld subscriptions",
                member_integer (clients, "unix"), member_integer (clients, "websocket"),
                member_integer (clients, "subscriptions"));
  print_trouble (output, "  Cannot write: ", ingest, "write_error");
}

static void
print_listener (Output *output, const json_t *listener)
{
  const json_t *urls = json_object_get (listener, "urls");
  for (size_t i = 0; i < json_array_size (urls); i++)
    output_field (output, i == 0 ? "Listening" : "", "%s",
                  json_string_text (json_array_get (urls, i)).data);

  const json_t *refused = json_object_get (listener, "refused_origins");
  if (json_array_size (refused) > 0)
    print_heading (output, "Refused web origins ('roost allow ORIGIN' lets one in)");
  for (size_t i = 0; i < json_array_size (refused); i++) {
    const json_t *origin = json_array_get (refused, i);
    output_printf (output, STYLE_PLAIN, "  %s", member_string (origin, "origin"));
    output_printf (output, STYLE_FAINT, "  %lld×, last on %s", member_integer (origin, "count"),
                   show_time (member_integer (origin, "last")).text);
    output_end_line (output);
  }
}

static void
print_state (Output *output, const json_t *relay)
{
  const char *state = member_string (relay, "state");
  Style style = strcmp (state, "failed") == 0 ? STYLE_BAD : STYLE_PLAIN;
  output_printf (output, strcmp (state, "live") == 0 ? STYLE_GOOD : style, "%-10s", state);
}

static void
print_relays (Output *output, const json_t *relays, int64_t now)
{
  if (json_array_size (relays) == 0)
    return;
  int width = (int) strlen ("Relay");
  for (size_t i = 0; i < json_array_size (relays); i++)
    width = MAX (width, (int) member_text (json_array_get (relays, i), "url").length);
  width = MIN (width, MAX_URL_COLUMNS);

  g_autofree char *heading =
      g_strdup_printf ("  %-*s  State      People   Events  First seen", width, "Relay");
  print_heading (output, heading);
  for (size_t i = 0; i < json_array_size (relays); i++) {
    const json_t *relay = json_array_get (relays, i);
    output_printf (output, STYLE_PLAIN, "  %-*s  ", width, member_string (relay, "url"));
    print_state (output, relay);
    output_printf (output, STYLE_PLAIN, " %6lld %8lld %10.0f%%", member_integer (relay, "authors"),
                   member_integer (relay, "events"),
                   100 * member_number (relay, "first_seen_share"));
    if (member_integer (relay, "invalid") > 0)
      output_printf (output, STYLE_BAD, "  %lld invalid", member_integer (relay, "invalid"));
    if (member_integer (relay, "retry_at") > now)
      output_printf (output, STYLE_FAINT, "  again in %lld s",
                     member_integer (relay, "retry_at") - now);
    output_end_line (output);
    print_trouble (output, "    ", relay, "error");
  }
}

void
status_print (Output *output, const json_t *status, int64_t now)
{
  bool running = member_is_true (status, "running");
  print_heading (output, "Daemon");
  if (running)
    output_field (output, "State", "running since %s, process %lld, version %s",
                  show_time (now - member_integer (status, "uptime")).text,
                  member_integer (status, "pid"), member_string (status, "version"));
  else
    output_field (output, "State", "not running");
  print_key (output, "Account", status, "account");
  print_trouble (output, "  ", status, "settings_error");
  if (running)
    print_work (output, status);
  print_listener (output, json_object_get (status, "listener"));
  print_store (output, json_object_get (status, "store"));
  print_relays (output, json_object_get (status, "relays"), now);
}

static void
print_coverage (Output *output, const json_t *relay)
{
  const json_t *spans = json_object_get (relay, "covered");
  for (size_t i = 0; i < json_array_size (spans); i++) {
    const json_t *span = json_array_get (spans, i);
    time_t start = json_integer_value (json_array_get (span, 0));
    output_field (output, i == 0 ? "Covered" : "", "%s to %s",
                  start > 0 ? show_time (start).text : "the beginning",
                  show_time (json_integer_value (json_array_get (span, 1))).text);
  }
  if (json_array_size (spans) == 0)
    output_field (output, "Covered", "nothing yet");

  const json_t *gaps = json_object_get (relay, "gaps");
  for (size_t i = 0; i < json_array_size (gaps); i++)
    output_field (output, i == 0 ? "May lack some" : "", "%s",
                  show_time (json_integer_value (json_array_get (gaps, i))).text);
}

void
status_print_why (Output *output, const json_t *why)
{
  bool running = member_is_true (why, "running");
  print_heading (output, "Person");
  print_key (output, "Key", why, "pubkey");
  output_field (output, "Followed", "%s", member_is_true (why, "followed") ? "yes" : "no");
  output_field (output, "Relay list", "%s",
                member_is_true (why, "relay_list") ? "in the store" : "not in the store");
  if (!running)
    output_field (output, "Daemon", "not running; this is what it saved");

  const json_t *relays = json_object_get (why, "relays");
  if (json_array_size (relays) == 0)
    output_field (output, "Relays", "none has been asked");
  for (size_t i = 0; i < json_array_size (relays); i++) {
    const json_t *relay = json_array_get (relays, i);
    print_heading (output, member_string (relay, "url"));
    output_field (output, "Source", "%s", member_string (relay, "source"));
    if (running && member_is_true (relay, "asked"))
      output_field (output, "State", "%s, %lld events in this run", member_string (relay, "state"),
                    member_integer (relay, "events"));
    output_field (output, "Answer", "%s", member_string (relay, "answer"));
    if (member_text (relay, "error").length > 0)
      output_field (output, "Error", "%s", member_string (relay, "error"));
    print_coverage (output, relay);
  }
}
