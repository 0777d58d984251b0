/* Events as JSON (NIP-01): reading them, and the one serializer. */
#pragma once

#include "store/event/json-string.h"

/* Checks the form of each field, but neither id nor signature; unknown fields are dropped. An error
 * names the field at fault, and is ROOST_ERROR_LIMIT past LIMIT_EVENT_BYTES of compact JSON. */
Event *event_from_json (const json_t *object, GError **error);

/* The same from text, which is refused unread if it is longer than the limit. */
Event *event_parse (Text json, GError **error);

/* Appends the compact JSON object, which is always valid and on one line. */
void event_append_json (const Event *event, GString *out);

/* Appends the text whose SHA-256 is the id. Returns whether the other form would differ. */
bool event_append_preimage (const Event *event, ControlForm form, GString *out);
