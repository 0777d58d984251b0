/* The ROOST commands that a session has under way. */
#pragma once

#include "daemon/session/session.h"

void session_calls_start (Session *session, const ClientMessage *message);

/* Cancels the calls named @id, or all if it is NULL. The client hears no more of them. */
void session_calls_cancel (Session *session, const char *id);
