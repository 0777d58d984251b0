/* Getting what the user asks for now, ahead of the background work, from all likely relays at once.
 * Having been asked, it follows the hints and relay lists of strangers too. */
#pragma once

#include "relay/sync/context/quest.h"

typedef struct Fetch Fetch;

/* An errand has ended; the fetch may be freed from here if it is done. */
typedef void (*FetchProgressFunc) (void *data);

/* @hints are URLs (wishes.h) to ask as well; it takes a reference. Then call one of the five below.
 */
Fetch *fetch_new (Puller *puller, GPtrArray *hints, FetchProgressFunc progress, void *data);

/* Only when done, which it is at the latest once the Puller is freed. */
void fetch_free (Fetch *fetch);

/* An event or address, and its author's profile. */
void fetch_event (Fetch *fetch, const Pointer *pointer);

/* An event, its ancestors, the responses to it and to its root, and everyone's profile. @held is
 * that event, if the store has it. */
void fetch_thread (Fetch *fetch, const Pointer *pointer, const Event *held);

/* A person's profile, lists and newest notes. */
void fetch_profile (Fetch *fetch, const Pubkey *person);

/* All notes in a stretch of time that ends at @until, by @authors, or by the follows if that is
 * NULL. The stretch grows until it holds something new. */
void fetch_older (Fetch *fetch, int64_t until, const KeySet *authors);

/* A page of notes with @hashtag. */
void fetch_hashtag (Fetch *fetch, int64_t until, const char *hashtag);

bool fetch_is_done (const Fetch *fetch);
QuestOutcome fetch_get_outcome (const Fetch *fetch);

/* The oldest second that fetch_older() has asked for. */
int64_t fetch_get_reached (const Fetch *fetch);
