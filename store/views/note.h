/* What an event's tags say about it. Results borrow from the event. Any thread. */
#pragma once

#include "store/store.h"
#include "store/text/pointer.h"

/* Both are set for a reply, and are the same for one made straight to the root. Both are
 * POINTER_NONE for any other event, and for a comment on something outside Nostr. */
typedef struct {
  Pointer root;
  Pointer parent;
} NoteAncestry;

/* Reads a kind 1 by NIP-10, marked or positional, and a kind 1111 by NIP-22. */
NoteAncestry note_ancestry (const Event *event);

/* Whether @event has a parent, or is a comment. */
bool note_is_reply (const Event *event);

bool note_is_repost (const Event *event);

/* What a repost (NIP-18), a reaction (NIP-25) or a zap receipt (NIP-57) is about. */
Pointer note_target (const Event *event);

typedef enum {
  NOTE_ROLE_PARENT,
  NOTE_ROLE_ROOT, /* only where it is not the parent too */
  NOTE_ROLE_TARGET,
  NOTE_ROLE_QUOTE,   /* an event or address in the text or in a `q` tag; these may repeat */
  NOTE_ROLE_MENTION, /* a person named in the text */
} NoteRole;

/* @pointer is valid during the call. Returns false to stop. */
typedef bool (*NotePointerFunc) (NoteRole role, const Pointer *pointer, void *data);

/* Calls @func for all that is needed to show @event in its context, in the order of the roles
 * above, quotes and mentions being mixed. */
void note_foreach_pointer (const Event *event, NotePointerFunc func, void *data);

/* Sets @out to the event that @pointer points to, which for a person is the profile, or to NULL
 * if it is not held. */
bool note_find (Snapshot *snapshot, const Pointer *pointer, const Event **out, GError **error);

/* NIP-36. @reason may be NULL, and may come back empty. */
bool note_content_warning (const Event *event, Text *reason);

/* The `title` tag of an article or a list; may be empty. */
Text note_title (const Event *event);

/* NIP-23. What is not given is empty. */
typedef struct {
  Text title;
  Text summary;
  Text image;           /* an unchecked URL */
  int64_t published_at; /* created_at if not given, or later than that */
} Article;

Article note_article (const Event *event);
