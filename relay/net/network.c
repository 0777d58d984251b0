#include "relay/net/network-private.h"

enum {
  PATIENCE_MS = 20000
};

Network *
network_new (const PolicySettings *settings)
{
  Network *network = g_new0 (Network, 1);
  network->policy = policy_new (settings);
  network->patience_ms = PATIENCE_MS;
  return network;
}

void
permit_take (Permit *permit, Network *network)
{
  permit->network = network;
  permit->link = (GList){ .data = permit };
  g_queue_push_tail_link (&network->permits, &permit->link);
}

void
permit_return (Permit *permit)
{
  if (permit->network != NULL)
    g_queue_unlink (&permit->network->permits, &permit->link);
  permit->network = NULL;
}

static void
revoke_permit (Permit *permit)
{
  permit_return (permit);
  permit->revoked (permit->holder);
}

void
network_free (Network *network)
{
  while (!g_queue_is_empty (&network->permits))
    revoke_permit (g_queue_peek_head (&network->permits));

  if (network->http_workers != NULL)
    g_thread_pool_free (network->http_workers, false, true);
  g_clear_pointer (&network->context, websocket_context_free);
  policy_unref (network->policy);
  g_free (network);
}

void
network_configure (Network *network, const PolicySettings *settings)
{
  g_autoptr (Policy) old = network->policy;
  network->policy = policy_new (settings);

  /* A vhost keeps the certificates that it was made with. The context frees the old ones. */
  if (g_strcmp0 (policy_get_ca_file (old), settings->ca_file) != 0)
    memset (network->vhosts, 0, sizeof network->vhosts);

  bool same_route = policy_same_route (old, network->policy);
  for (GList *link = network->permits.head; link != NULL;) {
    Permit *permit = link->data;
    link = link->next;
    if (!same_route || !policy_check_url (network->policy, permit->url, permit->named_by, NULL))
      revoke_permit (permit);
  }
}

Policy *
network_get_policy (const Network *network)
{
  return network->policy;
}
