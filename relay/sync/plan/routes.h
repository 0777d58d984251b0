/* Which relay is asked for what (NIP-65).
 *
 * Every relay that a person declares is asked for that person, since any of them may hold a note
 * that the others lack. What is chosen is which few stay connected: by greedy set cover, so that
 * each person is heard live from up to three. The rest are visited in turn. */
#pragma once

#include "relay/sync/plan/subjects.h"
#include "relay/sync/plan/wishes.h"

enum {
  ROUTES_CONNECTIONS = 30,
  ROUTES_STANDING = 24, /* the others are for visits */
  ROUTES_PER_PERSON = 3,
};

typedef enum {
  ROLE_CONFIGURED = 1 << 0,
  ROLE_FALLBACK = 1 << 1,
  ROLE_INDEXER = 1 << 2,
  ROLE_OUTBOX = 1 << 3,
  ROLE_INBOX = 1 << 4,
} Roles;

typedef struct {
  char *url;
  Roles roles;
  bool standing; /* it stays connected */
  GArray *wants; /* Want; mirrors are borrowed from the Wishes */
} Route;

typedef enum {
  HEALTH_FORBIDDEN, /* it must not be contacted */
  HEALTH_DOWN,
  HEALTH_DOUBTFUL, /* it is up, but fails this person */
  HEALTH_UNPROVEN,
  HEALTH_DELIVERED,
} Health;

typedef struct {
  /* @person is NULL for the relay as a whole. */
  Health (*rate) (const char *url, const Pubkey *person, void *data);
  /* A relay that is connected already is preferred, to keep the choice steady. */
  bool (*is_standing) (const char *url, void *data);
} RouteFuncs;

/* The routes (Route), most useful first. */
GPtrArray *routes_plan (const Wishes *wishes, const RouteFuncs *funcs, void *data);
