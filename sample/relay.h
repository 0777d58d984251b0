/* The sample's relay: read-only, in memory and on 127.0.0.1. It serves the pictures too. All of it
 * runs in the thread-default main context. */
#pragma once

#include "sample/script.h"

typedef struct SampleRelay SampleRelay;

/* Takes any free port. @script must outlive the relay. */
SampleRelay *sample_relay_new (const Script *script, GError **error);
void sample_relay_free (SampleRelay *relay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SampleRelay, sample_relay_free)

uint16_t sample_relay_get_port (const SampleRelay *relay);
const char *sample_relay_get_url (const SampleRelay *relay);

/* Takes @event, keeps it for as long as the relay lives, and sends it to its subscribers. */
void sample_relay_publish (SampleRelay *relay, Event *event);
