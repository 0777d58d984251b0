/* Fetching events, addresses and profiles that the store lacks, many to a request. Each is tried at
 * one relay after another until one has it, and then left alone for a while, found or not.
 * Relays that did not answer are asked again later. */
#pragma once

#include "relay/sync/pull/puller.h"

typedef struct {
  /* @depth is the one that the lookup was added with. It may add more. */
  void (*found) (const Event *event, unsigned depth, void *data);
  /* Some have ended, so there may be room, or nothing left to do. */
  void (*progress) (void *data);
} LookupFuncs;

typedef struct Lookups Lookups;

/* Someone waits for @urgent ones: they go first, and are repeated only by adding them again, which
 * works sooner. Free the Puller first. */
Lookups *lookups_new (Puller *puller, bool urgent, const LookupFuncs *funcs, void *data);
void lookups_free (Lookups *lookups);

/* Whether @pointer is neither held nor lately tried, and there is room for it. */
bool lookups_would_add (const Lookups *lookups, const Pointer *pointer);

/* Copies @pointer and takes @sources, the URLs to try in order. */
void lookups_add (Lookups *lookups, const Pointer *pointer, GPtrArray *sources, unsigned depth);

/* Sends off what has been added, as far as any relay works and few enough are under way. Returns
 * when a retry is next due, or MILLIS_NEVER. */
Millis lookups_send (Lookups *lookups);

/* Whether so many wait that whoever can should hold back. Far beyond that, more are dropped. */
bool lookups_are_crowded (const Lookups *lookups);
bool lookups_are_idle (const Lookups *lookups);
