#include "relay/net/first-hop.h"

enum {
  ADDRESSES_MAX = 4
};

void
first_hop_free (FirstHop *hop)
{
  g_free (hop->host);
  g_ptr_array_unref (hop->addresses);
  g_free (hop);
}

char *
first_hop_bracket (const char *address)
{
  return g_strdup_printf (strchr (address, ':') != NULL ? "[%s]" : "%s", address);
}

/* Brings the other family's first address to second place, since IPv6 tends to fail as a whole. */
static void
alternate_families (GList *addresses)
{
  GList *second = addresses->next;
  GSocketFamily family = g_inet_address_get_family (addresses->data);
  for (GList *link = second; link != NULL; link = link->next)
    if (g_inet_address_get_family (link->data) != family) {
      void *other = link->data;
      link->data = second->data;
      second->data = other;
      return;
    }
}

FirstHop *
first_hop_resolve (const Policy *policy, const Url *url, NamedBy named_by,
                   GCancellable *cancellable, GError **error)
{
  if (!policy_check_url (policy, url, named_by, error))
    return NULL;
  if (policy_get_proxy (policy) != NULL) {
    url = policy_get_proxy (policy);
    named_by = NAMED_BY_USER;
  }

  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) found =
      g_resolver_lookup_by_name (resolver, url->host, cancellable, NULL);
  if (found == NULL) {
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "cannot find the address of %s", url->host);
    return NULL;
  }
  alternate_families (found);

  g_autoptr (FirstHop) hop = g_new (FirstHop, 1);
  *hop = (FirstHop){ g_strdup (url->host), url->port, g_ptr_array_new_with_free_func (g_free) };
  for (GList *link = found; link != NULL && hop->addresses->len < ADDRESSES_MAX; link = link->next)
    if (policy_check_address (policy, link->data, named_by, NULL))
      g_ptr_array_add (hop->addresses, g_inet_address_to_string (link->data));

  if (hop->addresses->len == 0 && !policy_check_address (policy, found->data, named_by, error))
    return NULL;
  return g_steal_pointer (&hop);
}
