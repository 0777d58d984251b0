/* Places that the reader can go to, each named by a string. Links, menu items, the sidebar and the
 * command line all hand one to the "win.open" action. */
#pragma once

#include "store/text/pointer.h"

#define ROUTE_NAME_HOME "home"
#define ROUTE_NAME_MENTIONS "mentions"
#define ROUTE_NAME_BOOKMARKS "bookmarks"
#define ROUTE_NAME_SEARCH "search"
#define ROUTE_NAME_RELAYS "relays"

typedef enum {
  ROUTE_HOME,
  ROUTE_MENTIONS,
  ROUTE_BOOKMARKS,
  ROUTE_SEARCH,
  ROUTE_RELAYS,
  ROUTE_FOLLOW_SET, /* set:IDENTIFIER */
  ROUTE_HASHTAG,    /* tag:WORD */
  ROUTE_PROFILE,    /* nostr:npub…, nostr:nprofile… */
  ROUTE_THREAD,     /* nostr:note…, nostr:nevent…, nostr:naddr… */
  ROUTE_READING,    /* read:nevent…, read:naddr…: the whole text of a note or an article */
  ROUTE_WEB,        /* http://…, https://… */
} RouteType;

typedef struct {
  RouteType type;
  char *name;       /* as it was given */
  GString *word;    /* of a follow set or a hashtag */
  Pointer *pointer; /* of a profile, a thread or a reading */
} Route;

Route *route_parse (const char *name, GError **error);
void route_free (Route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Route, route_free)

/* Whether both lead to the same page, whatever their hints. */
bool route_equal (const Route *a, const Route *b);

/* Whether @name is an http or https URL with a host. Nothing else is ever opened outside. */
bool route_is_web (const char *name);

/* Whether an event's text may link to @name: the web, a reference or a hashtag. */
bool route_is_linkable (const char *name);

/* The first two are NULL for an address too long to encode. */
char *route_to_pointer (const Pointer *pointer);
char *route_to_reading (const Pointer *pointer);
char *route_to_person (const Pubkey *person);
char *route_to_hashtag (Text hashtag);
char *route_to_follow_set (Text identifier);
