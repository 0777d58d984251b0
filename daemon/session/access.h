/* What a client may read and write: NIP-42, NIP-70, direct messages and the write allow-list. */
#pragma once

#include "daemon/config/settings.h"
#include "relay/wire/reason.h"

/* Starts out zeroed, but for the first two. */
typedef struct {
  bool is_owner;   /* on the Unix socket, and so the user, who may do anything */
  bool is_exposed; /* came through a listener that other machines can reach */
  char *challenge; /* NULL until one is sent */
  GArray *keys;    /* the Pubkeys that it has authenticated as; NULL before the first */
} Access;

void access_clear (Access *access);

const char *access_make_challenge (Access *access);

/* Checks the event of an AUTH message. @host is the Host header, or NULL on the Unix socket. */
bool access_authenticate (Access *access, const Event *event, const char *host, GError **error);

/* A QueryAcceptFunc, for an Access. */
bool access_may_read (const Event *event, void *access);

typedef enum {
  PRIVACY_NONE,     /* the filters match nothing that is kept from this client */
  PRIVACY_POSSIBLE, /* they might, in passing */
  PRIVACY_NAMED,    /* they ask for direct messages, among other things */
  PRIVACY_ONLY,     /* and for nothing else */
} Privacy;

Privacy access_judge_filters (const Access *access, const GPtrArray *filters);

/* REASON_NONE if the client may publish @event. Otherwise @detail is set, to a static string. */
Reason access_check_write (const Access *access, const Settings *settings, const Event *event,
                           const char **detail);

/* Whether only the allow-list may write over the websocket. */
bool access_restricts_writes (bool is_exposed, const Settings *settings);
