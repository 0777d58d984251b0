/* The client's ranges that did not fit its last frame.
 *
 * The plain way to keep a frame small is to sum up the rest in one fingerprint, which throws away
 * most of a relay's long answer and has it sent again, turn after turn. A relay keeps no state
 * between frames, so the rest can just as well be sent later. */
#pragma once

#include "relay/wire/negentropy.h"

typedef struct NegentropyBacklog NegentropyBacklog;

NegentropyBacklog *negentropy_backlog_new (void);
void negentropy_backlog_free (NegentropyBacklog *backlog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NegentropyBacklog, negentropy_backlog_free)

/* As negentropy_continue(), with frames of at most NEGENTROPY_FRAME_LIMIT. One backlog serves one
 * exchange, and it is ROOST_ERROR_LIMIT if that grows past some megabytes. */
bool negentropy_backlog_continue (NegentropyBacklog *backlog, const NegentropySet *set,
                                  GBytes *frame, GArray *need, GBytes **reply, GError **error);
