/* An event as one flat record, the same in memory and in the log (docs/storage-format.md).
 *
 * Reading a field is a load. After the fixed fields come the content and a NUL, the search text,
 * the tags, and zeros up to a multiple of 8 bytes. Being an Event says nothing of its id or
 * signature: see store/verify/verify.h. All functions here may be called from any thread. */
#pragma once

#include "store/error.h"
#include "store/event/bytes32.h"
#include "store/event/record.h"

/* Borrowed UTF-8, which may hold NUL. */
typedef struct {
  const char *data;
  size_t length;
} Text;

/* Borrows from @string, which is NUL-terminated. */
static inline Text
text_of (const char *string)
{
  return (Text){ string, strlen (string) };
}

/* Who gave us an event, in the order in which eviction takes them. */
typedef enum {
  ORIGIN_RELAY,
  ORIGIN_WEBSOCKET,
  ORIGIN_LOCAL, /* an import or the Unix socket; never evicted */
} Origin;

typedef enum {
  EVENT_FLAG_PINNED = 1 << 0,          /* never evicted, whatever its origin */
  EVENT_FLAG_HAS_SEARCH_TEXT = 1 << 1, /* search reads the search text in place of the content */
} EventFlags;

#define EVENT_VERSION 1
#define EVENT_NEVER_EXPIRES UINT32_MAX

typedef struct {
  RecordHead head;
  uint16_t kind;
  uint8_t flags;  /* EventFlags */
  uint8_t origin; /* Origin; set by the store */
  int64_t created_at;
  uint64_t arrival;    /* counts up from 1 and is never reused; set by the store */
  uint32_t expires_at; /* NIP-40: hidden from this second on */
  uint32_t relay;      /* the number of the relay that sent it first, or 0; set by the store */
  uint32_t content_length;
  uint32_t search_text_length;
  uint32_t tags_length;
  uint32_t tag_count;
  EventId id;
  Pubkey pubkey;
  uint8_t sig[64];
  char body[];
} Event;

G_STATIC_ASSERT (sizeof (Event) == 184);

/* A place in NIP-01 order: newest first, and lowest id first within a second. */
typedef struct {
  int64_t created_at;
  EventId id;
} EventPosition;

/* The content is also NUL-terminated. */
static inline Text
event_content (const Event *event)
{
  return (Text){ event->body, event->content_length };
}

static inline EventPosition
event_position (const Event *event)
{
  return (EventPosition){ event->created_at, event->id };
}

/* Negative if @a comes first in NIP-01 order. */
static inline int
event_position_compare (const EventPosition *a, const EventPosition *b)
{
  if (a->created_at != b->created_at)
    return a->created_at > b->created_at ? -1 : 1;
  return bytes32_compare (&a->id, &b->id);
}

static inline bool
event_comes_after (const Event *event, const EventPosition *position)
{
  return event->created_at != position->created_at
             ? event->created_at < position->created_at
             : bytes32_compare (&event->id, &position->id) > 0;
}

static inline bool
event_is_expired (const Event *event, int64_t now)
{
  return event->expires_at != EVENT_NEVER_EXPIRES && event->expires_at <= now;
}

/* Whether it was pinned when its record was written. A later mark can pin it too. */
static inline bool
event_is_stamped_pinned (const Event *event)
{
  return event->origin == ORIGIN_LOCAL || (event->flags & EVENT_FLAG_PINNED) != 0;
}

/* Whether the parts that the fixed fields announce lie within the record's size. */
static inline bool
event_parts_fit (const Event *event)
{
  return event->head.size >= sizeof (Event) && sizeof (Event) + (uint64_t) event->content_length +
                                                       1 + event->search_text_length +
                                                       event->tags_length <=
                                                   event->head.size;
}

/* A copy that outlives the snapshot that @event came from. */
Event *event_copy (const Event *event);

void event_free (Event *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Event, event_free)

/* An empty array that owns Events. */
GPtrArray *event_list_new (void);
