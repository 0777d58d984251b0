#include "relay/sync/context/fetch.h"

#include "relay/sync/context/sources.h"
#include "store/event/kinds.h"
#include "store/views/note.h"

#define FIRST_STRETCH (7 * DAY_SECONDS)

enum {
  MAX_SOURCES = 12,
  MAX_EVENTS_SOUGHT = 50, /* bounds a climb through ancestors */
  MAX_PROFILES = 500,
  NOTES_PAGE = 100,
  THREAD_PAGES = 4,
  STRETCH_PAGES = 40,
};

typedef enum {
  GOAL_EVENT,
  GOAL_THREAD,
  GOAL_PROFILE,
  GOAL_OLDER,
  GOAL_HASHTAG,
} Goal;

struct Fetch {
  Puller *puller;
  Quest *quest;
  Goal goal;
  GPtrArray *hints;
  FetchProgressFunc progress;
  void *data;

  GArray *sought;      /* EventId */
  GHashTable *people;  /* Pubkey: whose profile was thought of */
  GPtrArray *faceless; /* Pointer: profiles yet to be asked for */

  GPtrArray *asked_for_notes; /* URLs */
  KeySet *authors;
  Span stretch;
};

static GPtrArray *
find_sources (const Fetch *fetch, const Pointer *pointer)
{
  GPtrArray *sources = url_list_new ();
  sources_add_hint (sources, fetch->puller, pointer->relay);
  sources_add_some (sources, fetch->puller, fetch->hints, MAX_SOURCES / 2);
  sources_add_for (sources, fetch->puller, pointer);
  g_ptr_array_set_size (sources, (int) MIN (sources->len, MAX_SOURCES));
  return sources;
}

static void
ask_all (Fetch *fetch, const GPtrArray *sources, const GPtrArray *filters, unsigned pages)
{
  for (unsigned i = 0; i < filters->len; i++)
    quest_ask_each (fetch->quest, sources, filters->pdata[i], pages);
}

static void
ask_for (Fetch *fetch, const Pointer *pointer, const GPtrArray *sources)
{
  g_autoptr (GPtrArray) pointers = g_ptr_array_new ();
  g_autoptr (GPtrArray) filters = filter_list_new ();
  g_ptr_array_add (pointers, (Pointer *) pointer);
  sources_make_filters (pointers, filters);
  ask_all (fetch, sources, filters, 1);
}

static void
note_author (Fetch *fetch, const Pubkey *author)
{
  SyncIo *io = puller_get_scope (fetch->puller)->io;
  Pointer profile = pointer_to_person (author);
  if (g_hash_table_size (fetch->people) < MAX_PROFILES &&
      g_hash_table_add (fetch->people, g_memdup2 (author, sizeof *author)) &&
      !io->holds (io, &profile))
    g_ptr_array_add (fetch->faceless, pointer_copy (&profile));
}

static void
ask_for_profiles (Fetch *fetch)
{
  g_autoptr (GPtrArray) sources = url_list_new ();
  g_autoptr (GPtrArray) filters = filter_list_new ();
  sources_add_indexers (sources, fetch->puller);
  sources_add_some (sources, fetch->puller, fetch->hints, 1);
  sources_make_filters (fetch->faceless, filters);
  ask_all (fetch, sources, filters, 1);
  g_ptr_array_set_size (fetch->faceless, 0);
}

static bool
is_sought (const Fetch *fetch, const EventId *id)
{
  for (unsigned i = 0; i < fetch->sought->len; i++)
    if (bytes32_equal (&g_array_index (fetch->sought, EventId, i), id))
      return true;
  return false;
}

/* Even a note that we hold is asked for, as its coming back is what leads on to its parent. */
static void
seek (Fetch *fetch, const Pointer *pointer, bool with_responses)
{
  if (pointer->type == POINTER_NONE || fetch->sought->len >= MAX_EVENTS_SOUGHT ||
      (pointer->type == POINTER_EVENT && is_sought (fetch, &pointer->id)))
    return;
  g_array_append_val (fetch->sought, pointer->id);

  g_autoptr (GPtrArray) sources = find_sources (fetch, pointer);
  ask_for (fetch, pointer, sources);
  if (!with_responses || pointer->type != POINTER_EVENT)
    return;

  g_autoptr (GPtrArray) filters = filter_list_new ();
  if (pointer->has_author)
    sources_add_inbox (sources, fetch->puller, &pointer->author, ROUTES_PER_PERSON);
  sources_make_response_filters (&pointer->id, 1, filters);
  ask_all (fetch, sources, filters, THREAD_PAGES);
}

static void
climb (Fetch *fetch, const Event *event)
{
  NoteAncestry ancestry = note_ancestry (event);
  sources_add_outbox (fetch->hints, fetch->puller, &event->pubkey, 2);
  seek (fetch, &ancestry.root, true);
  seek (fetch, &ancestry.parent, false);
}

static void
ask_for_notes (Fetch *fetch, const Pubkey *person, const GPtrArray *urls)
{
  g_autoptr (Filter) lists = topic_filter (TOPIC_PROFILE, person, 1);
  g_autoptr (Filter) notes = topic_filter (TOPIC_NOTES, person, 1);
  notes->limit = NOTES_PAGE * 2; /* about half will be reactions */

  unsigned known = fetch->asked_for_notes->len;
  sources_add_some (fetch->asked_for_notes, fetch->puller, urls,
                    known < MAX_SOURCES ? MAX_SOURCES / 2 : 0);
  for (unsigned i = known; i < fetch->asked_for_notes->len; i++) {
    quest_ask (fetch->quest, fetch->asked_for_notes->pdata[i], lists, 1);
    quest_ask (fetch->quest, fetch->asked_for_notes->pdata[i], notes, 1);
  }
}

static void
on_found (const Event *event, void *data)
{
  Fetch *fetch = data;
  if (fetch->goal == GOAL_PROFILE && event->kind == KIND_RELAY_LIST) {
    g_autoptr (Person) person = person_new (&event->pubkey, event);
    ask_for_notes (fetch, &event->pubkey, person->write);
  } else if (fetch->goal == GOAL_THREAD && is_sought (fetch, &event->id)) {
    climb (fetch, event);
  }

  bool is_shown =
      fetch->goal == GOAL_EVENT || event->kind == KIND_NOTE || event->kind == KIND_COMMENT;
  if (is_shown && fetch->goal != GOAL_PROFILE && event->kind != KIND_PROFILE)
    note_author (fetch, &event->pubkey);
}

static void
ask_for_stretch_at (Fetch *fetch, const char *url, const Pubkey *people, size_t count)
{
  g_autoptr (Filter) filter = topic_filter (TOPIC_NOTES, people, count);
  filter->since = fetch->stretch.since;
  filter->until = fetch->stretch.until;
  if (count > 0)
    quest_ask (fetch->quest, url, filter, STRETCH_PAGES);
}

/* The follows are asked for where they are listened to. */
static void
ask_for_follows_stretch (Fetch *fetch)
{
  const GPtrArray *peers = puller_get_peers (fetch->puller);
  for (unsigned i = 0; i < peers->len; i++) {
    const Peer *peer = peers->pdata[i];
    g_autoptr (GArray) people = g_array_new (false, false, sizeof (Pubkey));
    for (unsigned j = 0; j < peer->subjects->wanted->len; j++) {
      const Subject *subject = peer->subjects->wanted->pdata[j];
      if (subject->topic == TOPIC_NOTES && subject->pace != PACE_RARE)
        g_array_append_val (people, subject->key);
    }
    ask_for_stretch_at (fetch, peer->url, (const Pubkey *) people->data, people->len);
  }
}

static void
ask_for_stretch (Fetch *fetch, int64_t until, int64_t length)
{
  fetch->stretch = (Span){ MAX (until - length, 0), until };
  if (fetch->authors == NULL) {
    ask_for_follows_stretch (fetch);
    return;
  }

  g_autoptr (GPtrArray) sources = url_list_new ();
  sources_add_some (sources, fetch->puller, fetch->hints, MAX_SOURCES);
  for (size_t i = 0; i < fetch->authors->count && sources->len < ROUTES_STANDING; i++)
    sources_add_outbox (sources, fetch->puller, &fetch->authors->items[i], ROUTES_PER_PERSON);
  sources_add_general (sources, fetch->puller);
  for (unsigned i = 0; i < sources->len; i++)
    ask_for_stretch_at (fetch, sources->pdata[i], fetch->authors->items, fetch->authors->count);
}

static void
on_progress (void *data)
{
  Fetch *fetch = data;
  QuestOutcome outcome = quest_get_outcome (fetch->quest);

  if (fetch->faceless->len > 0)
    ask_for_profiles (fetch);
  if (fetch->goal == GOAL_OLDER && quest_is_idle (fetch->quest) && outcome.events == 0 &&
      outcome.answered > 0 && fetch->stretch.since > 0)
    ask_for_stretch (fetch, fetch->stretch.since - 1,
                     (fetch->stretch.until - fetch->stretch.since) * 4);
  fetch->progress (fetch->data);
}

Fetch *
fetch_new (Puller *puller, GPtrArray *hints, FetchProgressFunc progress, void *data)
{
  static const QuestFuncs funcs = { on_found, on_progress };
  Fetch *fetch = g_new (Fetch, 1);
  *fetch = (Fetch){
    .puller = puller,
    .quest = quest_new (puller, true, &funcs, fetch),
    .hints = g_ptr_array_ref (hints),
    .progress = progress,
    .data = data,
    .sought = g_array_new (false, false, sizeof (EventId)),
    .people = g_hash_table_new_full (bytes32_table_hash, bytes32_table_equal, g_free, NULL),
    .faceless = g_ptr_array_new_with_free_func ((GDestroyNotify) pointer_free),
    .asked_for_notes = url_list_new (),
  };
  return fetch;
}

void
fetch_free (Fetch *fetch)
{
  quest_free (fetch->quest);
  g_ptr_array_unref (fetch->hints);
  g_array_unref (fetch->sought);
  g_hash_table_unref (fetch->people);
  g_ptr_array_unref (fetch->faceless);
  g_ptr_array_unref (fetch->asked_for_notes);
  g_clear_pointer (&fetch->authors, key_set_free);
  g_free (fetch);
}

void
fetch_event (Fetch *fetch, const Pointer *pointer)
{
  fetch->goal = GOAL_EVENT;
  seek (fetch, pointer, false);
}

void
fetch_thread (Fetch *fetch, const Pointer *pointer, const Event *held)
{
  fetch->goal = GOAL_THREAD;
  if (held == NULL) {
    seek (fetch, pointer, true);
    return;
  }
  seek (fetch,
        &(Pointer){
            .type = POINTER_EVENT, .id = held->id, .has_author = true, .author = held->pubkey },
        true);
  climb (fetch, held);
}

void
fetch_profile (Fetch *fetch, const Pubkey *person)
{
  g_autoptr (GPtrArray) indexers = url_list_new ();
  g_autoptr (GPtrArray) general = url_list_new ();
  g_autoptr (Filter) lists = topic_filter (TOPIC_PROFILE, person, 1);

  fetch->goal = GOAL_PROFILE;
  sources_add_some (indexers, fetch->puller, puller_get_wishes (fetch->puller)->lookup,
                    ROUTES_PER_PERSON);
  quest_ask_each (fetch->quest, indexers, lists, 1);
  sources_add_general (general, fetch->puller);
  ask_for_notes (fetch, person, fetch->hints);
  ask_for_notes (fetch, person, general);
}

void
fetch_older (Fetch *fetch, int64_t until, const KeySet *authors)
{
  fetch->goal = GOAL_OLDER;
  fetch->authors = authors != NULL ? key_set_new (authors->items, authors->count) : NULL;
  ask_for_stretch (fetch, until, FIRST_STRETCH);
}

void
fetch_hashtag (Fetch *fetch, int64_t until, const char *hashtag)
{
  static const uint16_t kinds[] = { KIND_NOTE, KIND_COMMENT, KIND_ARTICLE };
  Bytes32 scratch;
  TagValue value = tag_value_from_text (text_of (hashtag), &scratch);
  g_autoptr (Filter) filter = filter_new ();
  filter_set_kinds (filter, kinds, G_N_ELEMENTS (kinds));
  filter_set_tag (filter, 't', &value, 1);
  filter->until = until;
  filter->limit = NOTES_PAGE;

  g_autoptr (GPtrArray) sources = find_sources (fetch, &(Pointer){ .type = POINTER_EVENT });
  fetch->goal = GOAL_HASHTAG;
  quest_ask_each (fetch->quest, sources, filter, 1);
}

bool
fetch_is_done (const Fetch *fetch)
{
  return quest_is_idle (fetch->quest);
}

QuestOutcome
fetch_get_outcome (const Fetch *fetch)
{
  return quest_get_outcome (fetch->quest);
}

int64_t
fetch_get_reached (const Fetch *fetch)
{
  return fetch->stretch.since;
}
