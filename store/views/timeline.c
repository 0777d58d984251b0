#include "store/views/timeline-private.h"

#include "store/event/fold.h"
#include "store/event/kinds.h"
#include "store/filter/search-terms.h"
#include "store/views/follow-sets.h"
#include "store/views/lookup.h"
#include "store/views/note.h"

static const uint16_t text_kinds[] = { KIND_NOTE, KIND_COMMENT, KIND_ARTICLE };

static Filter *
content_filter_new (TimelineContent content)
{
  static const uint16_t notes[] = { KIND_NOTE, KIND_REPOST, KIND_GENERIC_REPOST, KIND_ARTICLE };
  static const uint16_t replies[] = { KIND_NOTE, KIND_COMMENT };
  static const uint16_t both[] = { KIND_NOTE, KIND_REPOST, KIND_GENERIC_REPOST, KIND_COMMENT,
                                   KIND_ARTICLE };
  if (content == TIMELINE_NOTES)
    return lookup_filter_new (notes);
  return content == TIMELINE_REPLIES ? lookup_filter_new (replies) : lookup_filter_new (both);
}

/* Takes @filter. */
static Timeline *
timeline_new (Viewer *viewer, Filter *filter, TimelineContent content)
{
  Timeline *timeline = g_atomic_rc_box_new0 (Timeline);
  timeline->viewer = viewer_ref (viewer);
  timeline->filter = filter;
  timeline->content = content;
  return timeline;
}

Timeline *
timeline_new_home (Viewer *viewer, TimelineContent content)
{
  const KeySet *follows = viewer_get_follows (viewer);
  const Pubkey *account = viewer_get_account (viewer);
  g_autoptr (GArray) authors =
      g_array_sized_new (false, false, sizeof (Pubkey), follows->count + 1);
  g_array_append_vals (authors, follows->items, follows->count);
  if (account != NULL)
    g_array_append_vals (authors, account, 1);

  Filter *filter = content_filter_new (content);
  if (authors->len > 0)
    filter_set_authors (filter, (const Pubkey *) authors->data, authors->len);
  return timeline_new (viewer, filter, content);
}

Timeline *
timeline_new_mentions (Viewer *viewer)
{
  const Pubkey *account = viewer_get_account (viewer);
  Filter *filter = lookup_filter_new (text_kinds);
  filter_set_tag_keys (filter, 'p', account, account != NULL ? 1 : 0);

  Timeline *timeline = timeline_new (viewer, filter, TIMELINE_NOTES_AND_REPLIES);
  timeline->leaves_out_account = true;

  /* NIP-22: further down, a comment names the root's author by `P` alone. */
  static const uint16_t comments[] = { KIND_COMMENT };
  timeline->second_filter = lookup_filter_new (comments);
  filter_set_tag_keys (timeline->second_filter, 'P', account, account != NULL ? 1 : 0);
  return timeline;
}

Timeline *
timeline_new_author (Viewer *viewer, const Pubkey *author, TimelineContent content)
{
  Filter *filter = content_filter_new (content);
  filter_set_authors (filter, author, 1);

  Timeline *timeline = timeline_new (viewer, filter, content);
  timeline->author = *author;
  timeline->exceptions.person = &timeline->author;
  return timeline;
}

/* NIP-24 wants a `t` tag in lower case, but many clients keep what was typed. */
Timeline *
timeline_new_hashtag (Viewer *viewer, const char *hashtag)
{
  if (hashtag[0] == '#')
    hashtag++;
  Filter *filter = lookup_filter_new (text_kinds);
  filter_set_hashtag (filter, text_of (hashtag));

  Timeline *timeline = timeline_new (viewer, filter, TIMELINE_NOTES_AND_REPLIES);
  timeline->hashtag = fold_text (text_of (hashtag));
  timeline->exceptions.hashtag = timeline->hashtag;
  return timeline;
}

Timeline *
timeline_new_follow_set (Viewer *viewer, Text identifier, TimelineContent content)
{
  Timeline *timeline = timeline_new (viewer, content_filter_new (content), content);
  timeline->follow_set = g_string_new_len (identifier.data, (gssize) identifier.length);
  return timeline;
}

Timeline *
timeline_new_bookmarks (Viewer *viewer)
{
  Timeline *timeline = timeline_new (viewer, filter_new (), TIMELINE_NOTES_AND_REPLIES);
  timeline->is_bookmarks = true;
  return timeline;
}

Timeline *
timeline_new_search (Viewer *viewer, const char *words, GError **error)
{
  g_autoptr (Filter) filter = lookup_filter_new (text_kinds);
  if (!filter_set_search (filter, words, error))
    return NULL;
  if (!search_terms_require_some (filter->search, error))
    return NULL;
  return timeline_new (viewer, g_steal_pointer (&filter), TIMELINE_NOTES_AND_REPLIES);
}

Timeline *
timeline_ref (Timeline *timeline)
{
  return g_atomic_rc_box_acquire (timeline);
}

static void
timeline_clear (void *data)
{
  Timeline *timeline = data;
  viewer_unref (timeline->viewer);
  filter_unref (timeline->filter);
  filter_unref (timeline->second_filter);
  if (timeline->follow_set != NULL)
    g_string_free (timeline->follow_set, true);
  g_free (timeline->hashtag);
}

void
timeline_unref (Timeline *timeline)
{
  g_atomic_rc_box_release_full (timeline, timeline_clear);
}

const SearchTerms *
timeline_get_search_terms (const Timeline *timeline)
{
  return timeline->filter->search;
}

static bool
set_follow_set (const Timeline *timeline, Snapshot *snapshot, Filter *filter, GError **error)
{
  const Pubkey *account = viewer_get_account (timeline->viewer);
  Text identifier = { timeline->follow_set->str, timeline->follow_set->len };
  const Event *set = NULL;
  if (account != NULL &&
      !snapshot_find_address (snapshot, KIND_FOLLOW_SET, account, identifier, &set, error))
    return false;

  g_autoptr (KeySet) people = follow_list_people (set);
  filter_set_authors (filter, people->items, people->count);
  return true;
}

static bool
set_bookmarks (const Timeline *timeline, Snapshot *snapshot, Filter *filter, GError **error)
{
  const GPtrArray *bookmarks = viewer_get_bookmarks (timeline->viewer);
  g_autoptr (GArray) ids = g_array_new (false, false, sizeof (EventId));
  for (size_t i = 0; i < bookmarks->len; i++) {
    const Pointer *bookmark = bookmarks->pdata[i];
    const Event *version = NULL;
    if (bookmark->type == POINTER_EVENT)
      g_array_append_val (ids, bookmark->id);
    else if (!note_find (snapshot, bookmark, &version, error))
      return false;
    if (version != NULL)
      g_array_append_val (ids, version->id);
  }
  filter_set_ids (filter, (const EventId *) ids->data, ids->len);
  return true;
}

Filter *
timeline_make_filter (const Timeline *timeline, Snapshot *snapshot, GError **error)
{
  if (timeline->follow_set == NULL && !timeline->is_bookmarks)
    return filter_ref (timeline->filter);

  g_autoptr (Filter) filter = filter_copy (timeline->filter);
  bool done = timeline->is_bookmarks ? set_bookmarks (timeline, snapshot, filter, error)
                                     : set_follow_set (timeline, snapshot, filter, error);
  return done ? g_steal_pointer (&filter) : NULL;
}
