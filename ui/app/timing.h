/* With G_MESSAGES_DEBUG=roost-timing the reader logs "first notes drawn" once, and "stall N ms" for
 * each turn of the main loop that is long enough to be felt. Otherwise this costs nothing. */
#pragma once

#include "ui/widgets/row-list.h"

/* @list is that of the first page, before it is on screen. */
void timing_watch (RoostRowList *list);
