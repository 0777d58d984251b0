/* What the feed needs around it: parents, roots, quoted and reposted notes, their authors'
 * profiles, and the responses to recent notes. It also fetches what local clients ask for in vain.
 *
 * Relay hints are followed only from the events of the account and its follows. */
#pragma once

#include "relay/sync/pull/puller.h"

typedef struct Context Context;

/* Called when some work has ended. @urgent says that someone waits for its events. */
typedef void (*ContextProgressFunc) (bool urgent, void *data);

/* Free the Puller first. */
Context *context_new (Puller *puller, ContextProgressFunc progress, void *data);
void context_free (Context *context);

/* Notes what a stored event lacks, if it belongs to the feed or the mentions. Show each event once,
 * and none while context_is_crowded(). */
void context_examine (Context *context, const Event *event);

/* Notes a recent event for the next context_send(): a follow's to ask for all responses, and a
 * stranger's only for its deletion. Those up to @since have been asked for before. */
void context_add_recent (Context *context, const Event *note, int64_t since);

/* Notes the ids, addresses and profiles that @filter names and the store lacks. */
void context_read_through (Context *context, const Filter *filter);

/* Sends off what has been noted, or with @urgent_only leaves the background work to gather more.
 * Call it again after each progress, and at the time that it returns. */
Millis context_send (Context *context, bool urgent_only);

bool context_is_crowded (const Context *context);

/* Whether no background work waits or is under way. */
bool context_is_idle (const Context *context);
