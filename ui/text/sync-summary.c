#include "ui/text/sync-summary.h"

#include <glib/gi18n.h>

#include "ui/text/wording.h"

static double
sync_number (RoostService *service, const char *name)
{
  return json_number_value (roost_service_get_status (service, "sync", name));
}

static char *
describe_reach (RoostService *service)
{
  unsigned relays = (unsigned) sync_number (service, "connections");
  unsigned unreached = (unsigned) sync_number (service, "unreached");
  GString *text = g_string_new (NULL);
  g_string_printf (text, ngettext ("Connected to %u relay.", "Connected to %u relays.", relays),
                   relays);
  if (unreached > 0) {
    g_string_append_c (text, ' ');
    g_string_append_printf (text,
                            ngettext ("No relay works for %u person you follow.",
                                      "No relay works for %u people you follow.", unreached),
                            unreached);
  }
  return g_string_free (text, FALSE);
}

SyncSummary
sync_summary_of (RoostService *service)
{
  switch (roost_service_get_mode (service)) {
  case SERVICE_STOPPED:
    return (SyncSummary){ "network-error-symbolic", g_strdup (_ ("Not Syncing")),
                          wording_error (roost_service_get_problem (service)) };
  case SERVICE_STARTING:
    return (SyncSummary){ "network-idle-symbolic", g_strdup (_ ("Starting…")), g_strdup ("") };
  case SERVICE_OFFLINE:
    return (SyncSummary){ "network-offline-symbolic", g_strdup (_ ("Offline")),
                          g_strdup (_ ("Roost was told to open no connections.")) };
  case SERVICE_IDLE:
    return (SyncSummary){ "network-idle-symbolic", g_strdup (_ ("Nothing to Sync")),
                          g_strdup (_ ("Set an account or follow someone.")) };
  case SERVICE_CATCHING_UP:
    return (SyncSummary){ "emblem-synchronizing-symbolic",
                          g_strdup_printf (_ ("Catching Up, %.0f%%"),
                                           100 * sync_number (service, "progress")),
                          describe_reach (service) };
  default:
    if (sync_number (service, "connections") == 0)
      return (SyncSummary){ "network-error-symbolic", g_strdup (_ ("No Connection")),
                            describe_reach (service) };
    return (SyncSummary){ "emblem-ok-symbolic", g_strdup (_ ("Up to Date")),
                          describe_reach (service) };
  }
}

void
sync_summary_clear (SyncSummary *summary)
{
  g_free (summary->headline);
  g_free (summary->detail);
}
