/* Telling the public internet from this machine and the networks around it. Any thread. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* An IPv6 address that carries an IPv4 one (mapped, NAT64, 6to4) is judged by that. */
bool address_scope_is_public (GInetAddress *address);

/* For a normalised host. Of a name, false means that it is local by its form; true says nothing of
 * what it resolves to. */
bool address_scope_host_is_public (const char *host);
