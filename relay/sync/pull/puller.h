/* Pulling from all relays: turns wishes into routes, shares out the connections, and routes anew as
 * relays fail and recover. It does no I/O of its own: see sync-io.h. */
#pragma once

#include "relay/sync/pull/peer.h"

typedef struct Puller Puller;

/* @io is borrowed. */
Puller *puller_new (SyncIo *io);

/* Errands that are left end as unanswered. */
void puller_free (Puller *puller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Puller, puller_free)

/* Takes @wishes. Call it too when may_contact() changes its mind. The positions of people who are
 * no longer in it are forgotten, since their events are now the first to be evicted. */
void puller_set_wishes (Puller *puller, Wishes *wishes);

/* Valid until the next puller_set_wishes(). */
const Wishes *puller_get_wishes (const Puller *puller);
const Scope *puller_get_scope (const Puller *puller);

/* See Scope. */
void puller_set_hurry (Puller *puller, bool hurry);

/* As asked for through wake_at(). */
void puller_tick (Puller *puller);

/* After sleep or a change of network. */
void puller_rouse (Puller *puller);

/* Tries the relays that rest after a failure again at once, as new settings may have helped. */
void puller_retry (Puller *puller);

/* Closes every connection for good. */
void puller_stop (Puller *puller);

/* The store has lost events, so everything is pulled again. */
void puller_forget_positions (Puller *puller);

/* Every Peer that there has been: those with routes first, the most useful leading. */
const GPtrArray *puller_get_peers (const Puller *puller);

/* @url is in normal form. The first is NULL if there is none; the second makes one if need be. */
Peer *puller_find_peer (const Puller *puller, const char *url);
Peer *puller_get_peer (Puller *puller, const char *url);

/* The peer for an errand; NULL if @url is forbidden or rests after a failure. */
Peer *puller_reach (Puller *puller, const char *url);

/* Whether the policy and the account's block list allow @url. */
bool puller_may_contact (const Puller *puller, const char *url, GError **error);

/* Whether every relay is caught up or keeps failing. */
bool puller_is_settled (const Puller *puller);

/* The same for the relays that stay connected, or in a hurry for all. */
bool puller_is_current (const Puller *puller);

/* Whether any relay works. */
bool puller_is_online (const Puller *puller);

/* Whether some relay has given what it was asked for, or none was to be asked. */
bool puller_has_synced (const Puller *puller);
