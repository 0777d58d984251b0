/* The URLs that we connect to, checked and brought to one spelling. Any thread. */
#pragma once

#include <stdint.h>

#include "store/error.h"

typedef enum {
  URL_RELAY, /* ws or wss, at most 255 bytes */
  URL_WEB,   /* http or https */
} UrlKind;

typedef struct {
  char *text; /* the normal form, all ASCII */
  bool secure;
  char *host; /* a lower-case ASCII name or an IP address, without brackets */
  uint16_t port;
  char *authority; /* host and port as in `text` */
  char *target;    /* path and query; starts with a slash */
} Url;

/* Refuses credentials and anything but a well-formed name or address for a host. Drops surrounding
 * space, a default port and a fragment; for a relay also doubled and final slashes. */
Url *url_parse (const char *text, UrlKind kind, GError **error);

void url_free (Url *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Url, url_free)

/* The normal form of a relay's URL, such as "wss://relay.example.com": equal for equal relays. */
char *url_normalize_relay (const char *text, GError **error);
