/* How others answered a note. Counted from the indexes at each call, so that deletions and expiry
 * need no bookkeeping. */
#pragma once

#include "store/store.h"

typedef struct {
  uint32_t replies;   /* direct ones */
  uint32_t reposts;   /* people */
  uint32_t reactions; /* people whose latest reaction is a like or an emoji */
  uint32_t dislikes;  /* people whose latest reaction is "-" */
  uint32_t zaps;      /* receipts, which anyone can make; hence no amounts */
} NoteCounts;

/* @note need not be held. For an article, answers to its earlier versions count too. */
bool note_counts_load (Snapshot *snapshot, const Event *note, NoteCounts *out, GError **error);
