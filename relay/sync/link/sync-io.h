/* All that relay/sync knows of the world: clocks, chance, the network and the store. The daemon
 * supplies the real ones and the tests simulated ones. Everything runs on one thread, and none of
 * these functions may call back before it has returned. */
#pragma once

#include "relay/net/policy.h"
#include "store/filter/filter.h"
#include "store/text/pointer.h"

/* A reading of the steady clock, or a length of time on it. Unix times are plain int64_t. */
typedef int64_t Millis;

#define MILLIS_NEVER INT64_MAX
#define SECONDS(n) ((Millis) (n) *1000)
#define MINUTES(n) SECONDS ((n) *60)
#define DAY_SECONDS ((int64_t) 24 * 60 * 60)

typedef struct Link Link;

/* The host's side of one Link: a connection at a time, and a way into the store. It reports
 * through the functions at the end of link.h. */
typedef struct Channel Channel;

typedef struct SyncIo SyncIo;

struct SyncIo {
  Millis (*now) (SyncIo *io);
  int64_t (*unix_time) (SyncIo *io);
  double (*random) (SyncIo *io); /* in [0, 1) */

  /* Asks for one puller_tick() at @when, in place of the one asked for before. */
  void (*wake_at) (SyncIo *io, Millis when);

  bool (*may_contact) (SyncIo *io, const char *url, NamedBy named_by, GError **error);
  bool (*holds) (SyncIo *io, const Pointer *pointer);

  /* Signs @event with a key that is used for nothing else. */
  bool (*sign) (SyncIo *io, Event *event);

  Channel *(*channel_new) (SyncIo *io, Link *link, const char *url);
  void (*channel_free) (Channel *channel);

  /* Answered by link_opened() and link_ended(); nothing is reported after a disconnect. */
  void (*connect) (Channel *channel, NamedBy named_by);
  void (*disconnect) (Channel *channel);
  void (*send) (Channel *channel, Text message);
  void (*set_paused) (Channel *channel, bool paused);

  /* Takes @event, and answers with link_checked(), in order, whatever becomes of the connection. */
  void (*submit) (Channel *channel, Event *event, uint64_t tag);
  void (*set_backlog) (Channel *channel, bool backlog);

  /* Gathers the stored events that match @filter, and answers with link_listed(). */
  void (*list_held) (Channel *channel, Filter *filter, uint64_t tag);

  /* Fetches the NIP-11 document, and answers with link_described() if there is one. */
  void (*describe) (Channel *channel);
};
