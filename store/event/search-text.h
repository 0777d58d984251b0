/* What search reads of an event. This is part of the disk format (docs/storage-format.md).
 *
 * Folding is slow, so it is done once, when the record is built, and kept only where the content
 * will not do. Any thread may call these functions. */
#pragma once

#include "store/event/event.h"
#include "store/event/kinds.h"

/* Ascending. */
static const uint16_t searched_kinds[] = { KIND_PROFILE, KIND_NOTE, KIND_COMMENT, KIND_ARTICLE };

static inline bool
kind_is_searched (uint16_t kind)
{
  for (size_t i = 0; i < G_N_ELEMENTS (searched_kinds); i++)
    if (kind == searched_kinds[i])
      return true;
  return false;
}

/* Returns whether @event needs EVENT_FLAG_HAS_SEARCH_TEXT, and if so appends that text, folded:
 *
 * - of a profile: name, display_name, displayName, username, nip05 and about, in that order and
 *   each ended by a NUL, even when it is missing;
 * - of an article: the title and summary that it has, each ended by a NUL, then the content;
 * - any other content that folding changes beyond ASCII.
 *
 * Only the kind, content and tags of @event are read. */
bool search_text_build (const Event *event, GString *out);

/* What to scan: folded text, except that ASCII case and white space may be as they were written.
 * Empty for a kind that is not searched. */
static inline Text
event_search_text (const Event *event)
{
  if (event->flags & EVENT_FLAG_HAS_SEARCH_TEXT)
    return (Text){ event->body + event->content_length + 1, event->search_text_length };
  return (Text){ event->body, kind_is_searched (event->kind) ? event->content_length : 0 };
}
