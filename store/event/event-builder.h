/* Making new events, whose id and signature are zeros until they are signed. All text is UTF-8. */
#pragma once

#include <jansson.h>

#include "store/event/event.h"

/* Gathers the tags of one event after another. One thread at a time. */
typedef struct EventBuilder EventBuilder;

EventBuilder *event_builder_new (void);
void event_builder_free (EventBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (EventBuilder, event_builder_free)

/* event_builder_add_tag (builder, "e", bytes32_to_hex (&id).text, "", "root", NULL); */
void event_builder_add_tag (EventBuilder *builder, const char *name, ...) G_GNUC_NULL_TERMINATED;

/* The same for strings that may hold NUL. The name is the first; @count may be 0. */
void event_builder_add_texts (EventBuilder *builder, const Text *strings, size_t count);

/* Adds all of @tags. False, with only some added, unless it is a list of lists of strings. */
bool event_builder_add_json (EventBuilder *builder, const json_t *tags);

/* An event with the tags added since the last call. @pubkey may be NULL, for zeros. */
Event *event_builder_finish (EventBuilder *builder, uint16_t kind, int64_t created_at,
                             const Pubkey *pubkey, Text content);

/* For tests and the benchmark: all in one call. @tags_json is NULL or JSON such as
 * "[[\"t\",\"nostr\"]]". It is the program's own text: a mistake in it is a bug, and aborts. */
Event *event_new (uint16_t kind, int64_t created_at, const Pubkey *pubkey, const char *tags_json,
                  const char *content);
