/* The genuine events that the store lately turned away as superseded, deleted or expired. Every
 * reconciliation would otherwise find them missing and fetch them again. The oldest make way. */
#pragma once

#include "store/event/event.h"

typedef struct Declined Declined;

Declined *declined_new (void);
void declined_free (Declined *declined);

void declined_add (Declined *declined, const EventId *id);
bool declined_contains (const Declined *declined, const EventId *id);

/* The ids one after another, oldest first; NULL if none was added since the last save or load. */
GBytes *declined_save (Declined *declined);
void declined_load (Declined *declined, Text saved);
