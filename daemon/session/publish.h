/* A client's EVENT: into the ingest pipeline, and its OK once it is on disk. */
#pragma once

#include "daemon/session/session.h"

/* May steal the event. */
void publish_event (Session *session, ClientMessage *message);
