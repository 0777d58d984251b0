#include "relay/net/address-scope.h"

#include <stdint.h>

typedef struct {
  uint8_t bytes[12];
  unsigned bits;
} Prefix;

/* From IANA's registries of special-purpose addresses. */
static const Prefix special_ipv4[] = {
  { { 0 }, 8 },             /* this network */
  { { 10 }, 8 },            /* private */
  { { 100, 64 }, 10 },      /* carrier-grade NAT */
  { { 127 }, 8 },           /* loopback */
  { { 169, 254 }, 16 },     /* link-local */
  { { 172, 16 }, 12 },      /* private */
  { { 192, 0, 0 }, 24 },    /* protocol assignments */
  { { 192, 0, 2 }, 24 },    /* documentation */
  { { 192, 168 }, 16 },     /* private */
  { { 198, 18 }, 15 },      /* benchmarks */
  { { 198, 51, 100 }, 24 }, /* documentation */
  { { 203, 0, 113 }, 24 },  /* documentation */
  { { 224 }, 3 },           /* multicast, reserved and broadcast */
};

static const Prefix global_unicast = { { 0x20 }, 3 };

static const Prefix special_ipv6[] = {
  { { 0x20, 0x01 }, 23 },             /* protocol assignments, Teredo among them */
  { { 0x20, 0x01, 0x0d, 0xb8 }, 32 }, /* documentation */
};

/* Each is followed by an IPv4 address. */
static const Prefix ipv4_carriers[] = {
  { { [10] = 0xff, 0xff }, 96 },   /* mapped */
  { { 0, 0x64, 0xff, 0x9b }, 96 }, /* NAT64 */
  { { 0x20, 0x02 }, 16 },          /* 6to4 */
};

static const char *const local_suffixes[] = {
  ".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa",
};

static const Prefix *
find_prefix (const uint8_t *address, const Prefix *prefixes, size_t count)
{
  for (const Prefix *prefix = prefixes; prefix < prefixes + count; prefix++) {
    unsigned whole = prefix->bits / 8;
    unsigned rest = prefix->bits % 8;
    if (memcmp (address, prefix->bytes, whole) == 0 &&
        (rest == 0 || (address[whole] ^ prefix->bytes[whole]) >> (8 - rest) == 0))
      return prefix;
  }
  return NULL;
}

static bool
ipv4_is_public (const uint8_t *address)
{
  return find_prefix (address, special_ipv4, G_N_ELEMENTS (special_ipv4)) == NULL;
}

bool
address_scope_is_public (GInetAddress *address)
{
  const uint8_t *bytes = g_inet_address_to_bytes (address);
  if (g_inet_address_get_family (address) == G_SOCKET_FAMILY_IPV4)
    return ipv4_is_public (bytes);

  const Prefix *carrier = find_prefix (bytes, ipv4_carriers, G_N_ELEMENTS (ipv4_carriers));
  if (carrier != NULL)
    return ipv4_is_public (bytes + carrier->bits / 8);
  return find_prefix (bytes, &global_unicast, 1) != NULL &&
         find_prefix (bytes, special_ipv6, G_N_ELEMENTS (special_ipv6)) == NULL;
}

bool
address_scope_host_is_public (const char *host)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);
  if (address != NULL)
    return address_scope_is_public (address);

  for (size_t i = 0; i < G_N_ELEMENTS (local_suffixes); i++)
    if (g_str_has_suffix (host, local_suffixes[i]))
      return false;
  return strchr (host, '.') != NULL;
}
