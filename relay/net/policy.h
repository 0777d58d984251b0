/* The one policy for every outgoing connection. It only decides, on any thread; every refusal is
 * ROOST_ERROR_DENIED. */
#pragma once

#include <gio/gio.h>

#include "relay/net/url.h"

/* Who gave us a host, from least to most trusted. */
typedef enum {
  NAMED_BY_STRANGER, /* never contacted */
  NAMED_BY_FOLLOW,   /* or the account's events, or a stranger's once the user has clicked on it */
  NAMED_BY_USER,     /* typed or configured, and so may be private */
} NamedBy;

typedef struct {
  bool offline;
  bool allow_private_hosts;
  bool no_discovery;
  const char *const *relays; /* URLs, whose hosts and ports alone no_discovery allows; or NULL */
  const char *proxy;         /* [http://]HOST:PORT of an HTTP CONNECT proxy; NULL or "" for none */
  const char *ca_file;       /* in place of the system's certificates, or NULL */
} PolicySettings;

/* Immutable. */
typedef struct Policy Policy;

/* Copies @settings. With a proxy that cannot be parsed the policy refuses everything, saying so. */
Policy *policy_new (const PolicySettings *settings);
Policy *policy_ref (Policy *policy);
void policy_unref (Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Policy, policy_unref)

/* All that can be decided before a name is looked up. */
bool policy_check_url (const Policy *policy, const Url *url, NamedBy named_by, GError **error);

/* For each address that a name resolves to. */
bool policy_check_address (const Policy *policy, GInetAddress *address, NamedBy named_by,
                           GError **error);

/* Each may be NULL. */
const Url *policy_get_proxy (const Policy *policy);
const char *policy_get_ca_file (const Policy *policy);

/* Whether a connection that was made under @a is made the same way under @b. */
bool policy_same_route (const Policy *a, const Policy *b);
