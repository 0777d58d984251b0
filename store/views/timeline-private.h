/* Between timeline.c, which says what each timeline is, and timeline-read.c, which reads one. */
#pragma once

#include "store/views/timeline.h"

struct Timeline {
  Viewer *viewer;
  Filter *filter;        /* for a follow set and for bookmarks, completed at each read */
  Filter *second_filter; /* for what that one cannot express, or NULL */
  TimelineContent content;
  bool leaves_out_account;
  bool is_bookmarks;
  GString *follow_set; /* its identifier, or NULL */
  Pubkey author;
  char *hashtag;
  MuteExceptions exceptions; /* points to the two above, where they apply */
};

/* The filter for a read from @snapshot. */
Filter *timeline_make_filter (const Timeline *timeline, Snapshot *snapshot, GError **error);
