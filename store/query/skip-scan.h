/* Searching through the skip filter: the events whose text matches, dead ones too.
 *
 * Each segment is a stream of its own in order of rank, which reads nothing before it is asked to,
 * so a search for a page of results never opens the segments of older events. A scan is valid for
 * as long as the pages of the snapshot that it was made in. */
#pragma once

#include "store/filter/search-terms.h"
#include "store/query/merge.h"
#include "store/snapshot.h"

/* Adds the matches in the tail and a stream for each segment to @merge, which has just been started
 * and from then on owns them. @terms must outlive that. */
void skip_scan_open (const SearchTerms *terms, Snapshot *snapshot, Merge *merge);
