/* Asking for what has been said of recent notes, at the relays where it would have been sent. */
#pragma once

#include "relay/sync/context/quest.h"

typedef struct Responses Responses;

/* Free the Puller first. */
Responses *responses_new (Puller *puller, const QuestFuncs *funcs, void *data);
void responses_free (Responses *responses);

/* As context_add_recent(). A relay that failed the last time is asked from the start. */
void responses_add (Responses *responses, const Event *note, int64_t since);
void responses_send (Responses *responses);

bool responses_are_idle (const Responses *responses);
