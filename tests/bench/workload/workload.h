/* A seeded imitation of a year in one person's cache, signed. The same options give the same bytes.
 * One thread at a time. */
#pragma once

#include "store/event/event.h"

typedef enum {
  WORKLOAD_OLDEST_FIRST,
  WORKLOAD_NEWEST_FIRST,
  WORKLOAD_SHUFFLED,
} WorkloadOrder;

typedef struct {
  unsigned count;
  unsigned seed;
  unsigned follows;
  int64_t until; /* the year ends here */
  WorkloadOrder order;
  double cjk_share;      /* of texts */
  bool distinct_authors; /* every event has an author of its own, whom nobody follows */
  /* Each of these is off at 0. */
  unsigned bad_signature_every;
  unsigned huge_author; /* this many of the events are notes by the first follow */
  unsigned huge_thread; /* this many reply, at any depth, to workload_thread_root() */
  unsigned same_second; /* this many share one second in the middle of the year */
} WorkloadOptions;

#define WORKLOAD_OPTIONS_INIT                                                                      \
  {                                                                                                \
    .count = 1000000, .seed = 1, .follows = 500, .until = 1767225600, .cjk_share = 0.08            \
  }

#define WORKLOAD_STRANGERS 33000
#define WORKLOAD_WORDS 200000
#define WORKLOAD_HASHTAGS 5000

typedef struct Workload Workload;

/* Cheap: it makes no events. The people and words depend on the seed and the follows alone. */
Workload *workload_new (const WorkloadOptions *options);
void workload_free (Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workload, workload_free)

/* The events (Event), signed on all cores. A million take about 600 MB. */
GPtrArray *workload_make_events (Workload *workload);

/* The same as JSON Lines, to @path or, for "-", to standard output. */
bool workload_write (Workload *workload, const char *path, GError **error);

/* What filters need, all borrowed. Rank 0 is the busiest person or the commonest word. The account
 * follows exactly the follows, in a list that is the first event. */
const Pubkey *workload_account (Workload *workload);
const Pubkey *workload_follow (Workload *workload, unsigned rank);
const Pubkey *workload_stranger (Workload *workload, unsigned rank);
const char *workload_word (Workload *workload, unsigned rank);
const char *workload_cjk_word (Workload *workload, unsigned rank);
const char *workload_hashtag (Workload *workload, unsigned rank); /* without the # */
EventId workload_thread_root (Workload *workload);
