#include "relay/net/policy.h"

#include "relay/net/address-scope.h"

struct Policy {
  bool offline;
  bool allow_private_hosts;
  GPtrArray *only_hosts; /* of Url; NULL when discovery is on */
  bool wants_proxy;
  Url *proxy;
  char *ca_file;
};

static Url *
parse_proxy (const char *text)
{
  g_autofree char *full = g_strconcat (strstr (text, "://") != NULL ? "" : "http://", text, NULL);
  g_autoptr (Url) url = url_parse (full, URL_WEB, NULL);
  return url != NULL && !url->secure ? g_steal_pointer (&url) : NULL;
}

static GPtrArray *
parse_relays (const char *const *relays)
{
  GPtrArray *urls = g_ptr_array_new_with_free_func ((GDestroyNotify) url_free);
  for (; relays != NULL && *relays != NULL; relays++) {
    Url *url = url_parse (*relays, URL_RELAY, NULL);
    if (url != NULL)
      g_ptr_array_add (urls, url);
  }
  return urls;
}

Policy *
policy_new (const PolicySettings *settings)
{
  Policy *policy = g_atomic_rc_box_new0 (Policy);
  policy->offline = settings->offline;
  policy->allow_private_hosts = settings->allow_private_hosts;
  policy->only_hosts = settings->no_discovery ? parse_relays (settings->relays) : NULL;
  policy->wants_proxy = settings->proxy != NULL && *settings->proxy != '\0';
  policy->proxy = policy->wants_proxy ? parse_proxy (settings->proxy) : NULL;
  policy->ca_file = g_strdup (settings->ca_file);
  return policy;
}

Policy *
policy_ref (Policy *policy)
{
  return g_atomic_rc_box_acquire (policy);
}

static void
policy_clear (void *data)
{
  Policy *policy = data;
  g_clear_pointer (&policy->only_hosts, g_ptr_array_unref);
  g_clear_pointer (&policy->proxy, url_free);
  g_free (policy->ca_file);
}

void
policy_unref (Policy *policy)
{
  g_atomic_rc_box_release_full (policy, policy_clear);
}

static int
same_endpoint (const void *a, const void *b)
{
  const Url *first = a;
  const Url *second = b;
  return first->port == second->port && g_str_equal (first->host, second->host);
}

static bool
may_be_private (const Policy *policy, NamedBy named_by)
{
  return named_by == NAMED_BY_USER || policy->allow_private_hosts;
}

static bool
refuse_private (const char *host, GError **error)
{
  return roost_fail (error, ROOST_ERROR_DENIED,
                     "%s is a private address, and allow-private-hosts is off", host);
}

bool
policy_check_url (const Policy *policy, const Url *url, NamedBy named_by, GError **error)
{
  if (policy->offline)
    return roost_fail (error, ROOST_ERROR_DENIED, "Roost is offline");
  if (policy->wants_proxy && policy->proxy == NULL)
    return roost_fail (error, ROOST_ERROR_DENIED,
                       "the proxy setting is not of the form [http://]HOST:PORT");
  if (named_by == NAMED_BY_STRANGER)
    return roost_fail (error, ROOST_ERROR_DENIED, "only a stranger has named %s", url->host);
  if (policy->only_hosts != NULL &&
      !g_ptr_array_find_with_equal_func (policy->only_hosts, url, same_endpoint, NULL))
    return roost_fail (error, ROOST_ERROR_DENIED,
                       "%s is none of the given relays, and discovery is off", url->authority);
  /* RFC 7686: even looking such a name up gives it away. */
  if (policy->proxy == NULL && g_str_has_suffix (url->host, ".onion"))
    return roost_fail (error, ROOST_ERROR_DENIED, "an onion address needs the proxy setting");

  return may_be_private (policy, named_by) || address_scope_host_is_public (url->host) ||
         refuse_private (url->host, error);
}

bool
policy_check_address (const Policy *policy, GInetAddress *address, NamedBy named_by, GError **error)
{
  if (may_be_private (policy, named_by) || address_scope_is_public (address))
    return true;

  g_autofree char *text = g_inet_address_to_string (address);
  return refuse_private (text, error);
}

const Url *
policy_get_proxy (const Policy *policy)
{
  return policy->proxy;
}

const char *
policy_get_ca_file (const Policy *policy)
{
  return policy->ca_file;
}

bool
policy_same_route (const Policy *a, const Policy *b)
{
  bool same_proxy = a->proxy != NULL && b->proxy != NULL ? same_endpoint (a->proxy, b->proxy)
                                                         : a->proxy == b->proxy;
  return same_proxy && a->allow_private_hosts == b->allow_private_hosts &&
         g_strcmp0 (a->ca_file, b->ca_file) == 0;
}
