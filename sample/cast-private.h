/* Between cast.c, which makes profiles and lists, and cast-notes.c. */
#pragma once

#include "sample/cast.h"
#include "store/event/event-builder.h"

struct Cast {
  const Script *script;
  SampleRelay *relay;
  EventBuilder *builder;
  GPtrArray *people;
  GPtrArray *live_notes;
  size_t live_posted;
  GHashTable *posted; /* from a note's Part to its latest Event, which the relay owns */
};

/* Signs an event with the tags that are in the builder, and publishes it. */
const Event *cast_publish (Cast *cast, const Part *author, uint16_t kind, int64_t time,
                           const char *content);

/* Publishes @note, and its likes, reposts and zaps between @time and @now. */
void cast_post (Cast *cast, const Part *note, int64_t time, int64_t now);

/* Adds the tag that names @event: by its address where it has one. @as_root is for NIP-22. */
void cast_tag_event (Cast *cast, const Event *event, bool as_root);
