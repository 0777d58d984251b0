/* What one relay is asked for, and how far that has got. A subject is one topic about one person,
 * or one mirror. Positions are kept for each subject and not for each filter, so a new follow gets
 * its own backfill, and grouping subjects differently fetches nothing again. */
#pragma once

#include "relay/sync/link/spans.h"
#include "relay/sync/plan/scope.h"
#include "relay/sync/plan/topic.h"

typedef enum {
  PACE_LIVE,
  PACE_SOON, /* looked at every so often, since no relay serves it live */
  PACE_RARE, /* only for what the live relays lack */
} Pace;

typedef struct {
  Topic topic;
  Bytes32 key;
  Pace pace;
  Filter *mirror; /* borrowed; NULL for the other topics */
} Want;

typedef struct {
  Topic topic;
  Bytes32 key;

  /* Saved. Only checked events move these. */
  Spans covered; /* the relay has given all that it has */
  Spans gaps;    /* it has given all that it will, and may have more */

  bool wanted;
  Pace pace;
  Filter *mirror;

  Spans asked;     /* not to be asked for: the two above and what is under way, less what is due */
  int64_t horizon; /* the time up to which to catch up; 0 before the first refresh */
  uint64_t epoch;  /* of the Subjects, at its last refresh */
  unsigned busy;   /* how many pages and reconciliations of it are open */
  unsigned full_pages; /* lately, which shows a long walk */
  int64_t stride;      /* seconds that hold some pages of it; 0 if that is not known */
  bool listening;      /* it is in a live subscription */
  bool sweep_due, reconcile_next, reconcile_failed;

  unsigned failures; /* requests that brought nothing, in a row */
  Millis hold_until;
  int64_t stuck_at; /* where the span of the last one began */
  char *trouble;    /* why the last one did; a GRefString, or NULL */
  uint64_t events;
} Subject;

/* A Subject stays at its address for as long as these last. */
typedef struct {
  GHashTable *all;
  GPtrArray *wanted; /* Subject, in the order of the wants */
  uint64_t epoch;    /* goes up with every refresh */
  bool changed;      /* there is something new to save */
} Subjects;

Subjects *subjects_new (void);
void subjects_free (Subjects *subjects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Subjects, subjects_free)

/* NULL if there is none; the second makes it if need be. */
Subject *subjects_find (const Subjects *subjects, Topic topic, const Bytes32 *key);
Subject *subjects_get (Subjects *subjects, Topic topic, const Bytes32 *key);

void subjects_set_wants (Subjects *subjects, const Want *wants, size_t count);

/* Forgets the positions of every person who is not in @people; if that is NULL, all positions. */
void subjects_forget (Subjects *subjects, const KeySet *people);

/* Moves the horizon to @now. What was pulled last is due again, as events reach relays late. */
void subjects_refresh (Subjects *subjects, Subject *subject, Reach reach, int64_t now);

/* All that is to be pulled for @subject, and the part of that which is to be asked for next. They
 * reach past the horizon, to take in what is dated a little ahead. The newest part comes first, but
 * one that has failed waits for those below it, since it may fail for ever. */
Span subject_range (const Subject *subject, Reach reach, int64_t now);
Span subject_missing (const Subject *subject, Reach reach, int64_t now);

/* One filter for @count subjects of one topic, or for one mirror. */
Filter *subjects_filter (Subject *const *group, size_t count, Span span, uint64_t limit);
