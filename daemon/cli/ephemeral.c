#include "daemon/cli/ephemeral.h"

#include "store/event/kinds.h"

static bool
is_allowed (const GPtrArray *filters, uint16_t kind)
{
  for (unsigned i = 0; i < filters->len; i++) {
    const Filter *filter = filters->pdata[i];
    if (filter->search == NULL &&
        (filter->kinds == NULL || kind_set_contains (filter->kinds, kind)))
      return true;
  }
  return false;
}

static void
ignore_connection (G_GNUC_UNUSED const GError *problem, G_GNUC_UNUSED void *data)
{
}

/* The kinds are spelt out, or the daemon would also send all that it stores. */
DaemonLink *
ephemeral_follow (const Paths *paths, const GPtrArray *filters, DaemonEventFunc func, void *data)
{
  g_autoptr (GArray) kinds = g_array_new (false, false, sizeof (uint16_t));
  for (uint16_t kind = 0; kind < UINT16_MAX; kind++)
    if (kind_is_ephemeral (kind) && is_allowed (filters, kind))
      g_array_append_val (kinds, kind);
  if (kinds->len == 0)
    return NULL;

  g_autoptr (Filter) filter = filter_new ();
  filter_set_kinds (filter, (const uint16_t *) kinds->data, kinds->len);
  filter->limit = 0;
  DaemonLink *link = daemon_link_new (paths, ignore_connection, data);
  daemon_link_subscribe (link, filter, func);
  return link;
}
