/* Lists of notes in NIP-01 order, with the viewer's mutes applied.
 *
 * Whether an event is in a timeline depends on the store alone and never on what was read before,
 * so pages read from different snapshots fit together. A timeline never changes, keeps its viewer
 * alive, holds no snapshot, and may be shared between threads.
 *
 * Reposts are folded: one is left out if the timeline has another of the same note in the week
 * before it. The earliest stays, so a new repost never moves what is on screen. */
#pragma once

#include <gio/gio.h>

#include "store/views/viewer.h"

typedef struct Timeline Timeline;

typedef enum {
  TIMELINE_NOTES, /* notes, articles and reposts */
  TIMELINE_NOTES_AND_REPLIES,
  TIMELINE_REPLIES,
} TimelineContent;

/* By the account and the follows; by everyone when there is neither. */
Timeline *timeline_new_home (Viewer *viewer, TimelineContent content);

/* Others' notes, comments and articles that tag the account; empty without an account. */
Timeline *timeline_new_mentions (Viewer *viewer);

/* Shown even when @author is muted, since they were asked for by name. */
Timeline *timeline_new_author (Viewer *viewer, const Pubkey *author, TimelineContent content);

/* @hashtag is UTF-8 in any case, with or without its #. Shown even when that hashtag is muted. */
Timeline *timeline_new_hashtag (Viewer *viewer, const char *hashtag);

/* By the people who are in the account's follow set @identifier at the time of each read. */
Timeline *timeline_new_follow_set (Viewer *viewer, Text identifier, TimelineContent content);

/* The bookmarked events that are held, muted or not. */
Timeline *timeline_new_bookmarks (Viewer *viewer);

/* Notes, comments and articles that match @words (NIP-50), which must ask for something. */
Timeline *timeline_new_search (Viewer *viewer, const char *words, GError **error);

Timeline *timeline_ref (Timeline *timeline);
void timeline_unref (Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Timeline, timeline_unref)

/* For highlighting; NULL unless @timeline is a search. */
const SearchTerms *timeline_get_search_terms (const Timeline *timeline);

/* Neither end is included, and either may be NULL for an open end. */
typedef struct {
  const EventPosition *older_than; /* the last event of the page before */
  const EventPosition *newer_than; /* the first event on screen, to learn what is new */
} TimelineRange;

/* Calls @func for each event in @range, newest first, until it returns false. @cancellable may be
 * NULL; once it is cancelled, this fails with G_IO_ERROR_CANCELLED within a millisecond or so. */
bool timeline_read (const Timeline *timeline, Snapshot *snapshot, TimelineRange range,
                    GCancellable *cancellable, EventFunc func, void *data, GError **error);

/* The people (Pubkey) whose reposts of the same note @repost stands for, each once and its own
 * author first. */
GArray *timeline_list_reposters (const Timeline *timeline, Snapshot *snapshot, const Event *repost,
                                 GError **error);
