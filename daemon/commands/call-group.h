/* Calls that wait for the same thing, so that it is done once. All on the loop. */
#pragma once

#include "daemon/commands/commands.h"

typedef struct CallGroup CallGroup;

/* The groups that can still be joined. Free it once every call has been answered. */
GHashTable *call_group_table_new (void);

/* Adds @call to the group for @key. Returns that group if it is new, in which case the caller
 * starts the work; else NULL. A call that is cancelled leaves its group, and is answered. */
CallGroup *call_group_join (GHashTable *table, const char *key, Call *call);

/* Cancelled when the last call has left. Borrowed. */
GCancellable *call_group_get_cancellable (const CallGroup *group);

/* Answers every call with @result, which is taken over, or if that is NULL with @error. Frees the
 * group, and must be called for a cancelled one too. */
void call_group_finish (CallGroup *group, json_t *result, const GError *error);
