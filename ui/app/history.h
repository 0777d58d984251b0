/* The pages that the user has been to, for back and forward. A page keeps its place for as long as
 * it is in the history; those of the sidebar keep it for good. */
#pragma once

#include "ui/pages/page.h"

typedef struct History History;

History *history_new (RoostLibrary *library);
void history_free (History *history);

/* Takes over @route, which is not ROUTE_WEB. False if that is the present page already. */
bool history_go (History *history, Route *route);

/* @step is -1 or 1. */
bool history_can_step (const History *history, int step);
void history_step (History *history, int step);

/* NULL before the first history_go(). */
RoostPage *history_get_page (const History *history);
