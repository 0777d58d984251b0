#include "store/views/timeline-private.h"

#include "store/event/kinds.h"
#include "store/views/lookup.h"
#include "store/views/note.h"
#include "store/views/repost.h"

enum {
  FOLD_SECONDS = 7 * 24 * 60 * 60,
};

typedef struct {
  const Timeline *timeline;
  Snapshot *snapshot;
  const Filter *filter;
  const EventPosition *newer_than;
  EventFunc func;
  void *data;
  GError *error;
} Reading;

static bool
is_muted (const Timeline *timeline, const Event *event)
{
  return viewer_mutes_event_except (timeline->viewer, event, &timeline->exceptions);
}

/* The reposts in a timeline of one note. */
typedef struct {
  const Timeline *timeline;
  const Filter *filter;
  Pointer target;
} Peers;

static bool
is_peer (const Event *repost, void *data)
{
  const Peers *peers = data;
  const KeySet *authors = peers->filter->authors;
  if (authors != NULL && !key_set_contains (authors, &repost->pubkey))
    return false;
  Pointer target = note_target (repost);
  return pointer_equal (&target, &peers->target) && !is_muted (peers->timeline, repost);
}

static Query *
peers_query_new (Peers *peers, int64_t since)
{
  static const uint16_t kinds[] = { KIND_REPOST, KIND_GENERIC_REPOST };
  g_autoptr (Filter) filter = lookup_filter_new (kinds);
  lookup_set_tag (filter, &peers->target, false);
  filter->since = MAX (since, 0);

  Query *query = query_new (&filter, 1);
  query_set_accept (query, is_peer, peers);
  return query;
}

static bool
note_found (G_GNUC_UNUSED const Event *event, void *data)
{
  *(bool *) data = true;
  return false;
}

static bool
shows_repost (Reading *reading, const Event *repost)
{
  Peers peers = { reading->timeline, reading->filter, note_target (repost) };
  if (peers.target.type == POINTER_NONE)
    return false;

  bool has_earlier = false;
  EventPosition position = event_position (repost);
  g_autoptr (Query) query = peers_query_new (&peers, repost->created_at - FOLD_SECONDS);
  query_start_after (query, &position);
  if (!query_foreach (query, reading->snapshot, note_found, &has_earlier, &reading->error) ||
      has_earlier)
    return false;

  const Viewer *viewer = reading->timeline->viewer;
  if (!viewer_has_mutes (viewer) || viewer_is_account (viewer, &repost->pubkey))
    return true;
  g_autoptr (Event) target = NULL;
  if (!repost_load_target (reading->snapshot, repost, &target, &reading->error))
    return false;
  if (target != NULL)
    return !is_muted (reading->timeline, target);
  return !peers.target.has_author || !viewer_mutes_person (viewer, &peers.target.author);
}

/* False after a failure too. */
static bool
shows (Reading *reading, const Event *event)
{
  const Timeline *timeline = reading->timeline;
  if (timeline->is_bookmarks)
    return true;
  if (timeline->content != TIMELINE_NOTES_AND_REPLIES &&
      note_is_reply (event) != (timeline->content == TIMELINE_REPLIES))
    return false;
  if (timeline->leaves_out_account && viewer_is_account (timeline->viewer, &event->pubkey))
    return false;
  return !is_muted (timeline, event) && (!note_is_repost (event) || shows_repost (reading, event));
}

static bool
pass_on (const Event *event, void *data)
{
  Reading *reading = data;
  if (reading->newer_than != NULL) {
    EventPosition position = event_position (event);
    if (event_position_compare (&position, reading->newer_than) >= 0)
      return false;
  }
  return shows (reading, event) ? reading->func (event, reading->data) : reading->error == NULL;
}

bool
timeline_read (const Timeline *timeline, Snapshot *snapshot, TimelineRange range,
               GCancellable *cancellable, EventFunc func, void *data, GError **error)
{
  g_autoptr (Filter) filter = timeline_make_filter (timeline, snapshot, error);
  if (filter == NULL)
    return false;
  Filter *filters[] = { filter, timeline->second_filter };
  g_autoptr (Query) query = query_new (filters, filters[1] != NULL ? 2 : 1);
  if (range.older_than != NULL)
    query_start_after (query, range.older_than);

  Reading reading = { timeline, snapshot, filter, range.newer_than, func, data, NULL };
  if (!query_foreach_cancellable (query, snapshot, cancellable, pass_on, &reading, error))
    return false;
  if (reading.error == NULL)
    return true;
  g_propagate_error (error, reading.error);
  return false;
}

static bool
add_event (const Event *event, void *data)
{
  g_ptr_array_add (data, (void *) event);
  return true;
}

GArray *
timeline_list_reposters (const Timeline *timeline, Snapshot *snapshot, const Event *repost,
                         GError **error)
{
  g_autoptr (Filter) filter = timeline_make_filter (timeline, snapshot, error);
  if (filter == NULL)
    return NULL;

  g_autoptr (GPtrArray) later = g_ptr_array_new ();
  Peers peers = { timeline, filter, note_target (repost) };
  if (peers.target.type != POINTER_NONE) {
    g_autoptr (Query) query = peers_query_new (&peers, repost->created_at);
    if (!query_foreach (query, snapshot, add_event, later, error))
      return NULL;
  }

  GArray *people = g_array_new (false, false, sizeof (Pubkey));
  g_autoptr (GHashTable) seen = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  g_ptr_array_add (later, (void *) repost);
  int64_t previous = repost->created_at;
  for (size_t i = later->len; i-- > 0;) {
    const Event *peer = later->pdata[i];
    if (peer->created_at - previous > FOLD_SECONDS)
      break;
    previous = peer->created_at;
    if (g_hash_table_add (seen, (void *) &peer->pubkey))
      g_array_append_val (people, peer->pubkey);
  }
  return people;
}
