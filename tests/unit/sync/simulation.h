/* A world for relay/sync in which time is a number: relays with the habits of real ones, a network
 * with latency, and a store that takes a while to check events. Chance comes from the test's seed.
 *
 * Events are not signed. One whose content is FORGED fails its check, and one whose content is
 * DECLINED is genuine but not stored. */
#pragma once

#include "relay/sync/context/context.h"
#include "relay/wire/client-message.h"
#include "store/event/kinds.h"
#include "tests/support/support.h"

#define FORGED "forged"
#define DECLINED "declined"
#define HOUR_SECONDS ((int64_t) 3600)
#define HOURS(n) MINUTES ((n) *60)

typedef struct Simulation Simulation;

typedef struct {
  bool dead, mute, nip77, hints, auth, ignores_until, omits_eose, refuses_all;
  bool forges;       /* adds a forgery dated at the filter's `since` to each page */
  bool only_forges;  /* answers anything with a page of forgeries */
  bool strays;       /* adds an event that was not asked for */
  unsigned clamp;    /* 0 for 500 */
  unsigned drops_at; /* cuts each connection after this many events */
  unsigned most_subscriptions;
  unsigned filters_a_minute;
} Habits;

typedef struct {
  Simulation *simulation;
  char *url;
  Habits habits;
  GPtrArray *events; /* borrowed from the simulation */

  /* Since it was made; a test may reset them. */
  unsigned connections, requests, events_sent, reconciliations, refusals;

  Channel *channel; /* while connected */
  GHashTable *subscriptions;
  NegentropySet *set;
  bool authenticated;
  unsigned sent_on_connection, recent_filters;
  Millis minute_began;
} FakeRelay;

struct Simulation {
  SyncIo io;
  Puller *puller;
  Context *context;
  Millis now, slept;
  unsigned ticks, connections, most_connections;

  GHashTable *store; /* id to Event */
  GPtrArray *events, *relays;
  GSequence *agenda;
  uint64_t last_action;
  Millis tick_at;
};

Simulation *simulation_new (void);
void simulation_free (Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Simulation, simulation_free)

int64_t simulation_time (Simulation *simulation);
void simulation_run (Simulation *simulation, Millis duration);

/* Runs until the Puller has settled, which must be within @limit, and returns how long that took.
 */
Millis simulation_settle (Simulation *simulation, Millis limit);

/* Saves the positions and makes a new Puller from them, which still needs its wishes. */
void simulation_restart (Simulation *simulation);

/* Has @func called after @delay. @destroy frees @data either way. */
void simulation_later (Simulation *simulation, Millis delay, void (*func) (void *data), void *data,
                       GDestroyNotify destroy);

/* Keys are in the order of their numbers. */
Pubkey person_key (unsigned number);

/* An event @age seconds old, which the simulation owns. @tags is JSON or NULL. */
Event *simulation_event (Simulation *simulation, uint16_t kind, unsigned person, int64_t age,
                         const char *content, const char *tags);

bool simulation_holds (const Simulation *simulation, const Event *event);

/* How many of @relay's events the store lacks. */
unsigned simulation_count_missing (const Simulation *simulation, const FakeRelay *relay);

/* For fake-relay.c: sends @message, and ends the connection, after the latency. */
void simulation_deliver (Channel *channel, GString *message);
void simulation_cut (Channel *channel);

FakeRelay *fake_relay_new (Simulation *simulation, Habits habits);
void fake_relay_free (FakeRelay *relay);

/* Stores @event, sends it on the subscriptions that match, and returns it. */
Event *fake_relay_publish (FakeRelay *relay, Event *event);

/* Stores @event without a word, as an import on the relay's side would. */
Event *fake_relay_store (FakeRelay *relay, Event *event);

/* Adds @count notes of @person, at random between @youngest and @oldest seconds ago. */
void fake_relay_fill (FakeRelay *relay, unsigned person, unsigned count, int64_t youngest,
                      int64_t oldest);

void fake_relay_connected (FakeRelay *relay, Channel *channel);
void fake_relay_disconnected (FakeRelay *relay);
void fake_relay_receive (FakeRelay *relay, Text text);

/* Wishes to follow people 0 to @people - 1, for 30 days, with @relay (if not NULL) configured. */
Wishes *wishes_following (unsigned people, const FakeRelay *relay);
Person *wishes_person (const Wishes *wishes, unsigned number);
