/* Where to look for single things, and the filters that ask for them. Each sources_add function
 * appends to a URL list (wishes.h), best first, and only relays that we may use and that work. */
#pragma once

#include "relay/sync/pull/puller.h"

/* Up to @most of @urls, those that are connected anyway first. */
void sources_add_some (GPtrArray *sources, const Puller *puller, const GPtrArray *urls,
                       unsigned most);

void sources_add_hint (GPtrArray *sources, const Puller *puller, Text hint);

/* The relays that have a bit of everything, and those that have everyone's profile and lists. */
void sources_add_general (GPtrArray *sources, const Puller *puller);
void sources_add_indexers (GPtrArray *sources, const Puller *puller);

/* Where a follow or the account posts, and where others answer them. Nothing for a stranger. */
void sources_add_outbox (GPtrArray *sources, const Puller *puller, const Pubkey *person,
                         unsigned most);
void sources_add_inbox (GPtrArray *sources, const Puller *puller, const Pubkey *person,
                        unsigned most);

/* All of the above that suit @pointer. Its hint is left to the caller, who knows who gave it. */
void sources_add_for (GPtrArray *sources, const Puller *puller, const Pointer *pointer);

/* Appends as few filters as will ask for all @pointers (Pointer). */
void sources_make_filters (const GPtrArray *pointers, GPtrArray *filters);

/* Appends the filters for what others have said of @count events: replies, reactions, reposts, zaps
 * and deletions. `#E` has a filter of its own, since some relays refuse it. */
void sources_make_response_filters (const EventId *ids, size_t count, GPtrArray *filters);
