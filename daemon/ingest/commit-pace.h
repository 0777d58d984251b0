/* When to commit, if nobody is waiting. It reads no clock: times come in, in microseconds.
 *
 * A commit costs more as the store grows, and less for each event as the commit grows. So bulk mode
 * shows its first page at once, widens its window step by step, and from then on keeps the window a
 * fixed multiple of what the last commit cost. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros. */
typedef struct {
  bool dirty;
  int64_t first_write, last_write;
  int64_t window, cost;
  int64_t retry_delay, retry_at; /* 0 while writing works */
} CommitPace;

void commit_pace_note_write (CommitPace *pace, int64_t now);
void commit_pace_note_commit (CommitPace *pace, bool bulk, int64_t start, int64_t end);
void commit_pace_note_failure (CommitPace *pace, int64_t now);

/* When the next commit falls due, or INT64_MAX. @drained says that no more is on its way. */
int64_t commit_pace_due (const CommitPace *pace, bool bulk, bool drained);
