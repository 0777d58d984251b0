/* One relay's positions as they are saved: a JSON object, in which subjects that have come equally
 * far share an entry (docs/sync.md). */
#pragma once

#include "relay/sync/plan/subjects.h"

/* What is remembered of the relay itself. Times are 0 for never. */
typedef struct {
  int64_t swept_at;
  int64_t lacked_nip77_at;
  bool has_nip77;
} RelayMemory;

char *positions_save (const Subjects *subjects, const RelayMemory *memory);

/* Adds to @subjects. Positions can be fetched again, so damaged ones are just left out; the only
 * error is a newer format. */
bool positions_load (Text saved, Subjects *subjects, RelayMemory *memory, GError **error);
