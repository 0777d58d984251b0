/* Text from events, relays and files, made harmless for a terminal. */
#pragma once

#include "store/event/event.h"

/* Appends @text, which may be any bytes, as one line of UTF-8. Tabs and line breaks become spaces,
 * other control characters a visible stand-in, and those that steer the direction of text go. */
void safe_text_append (Text text, GString *out);

/* Appends @json, which is lines of valid JSON, with those same characters as \u escapes. */
void safe_text_append_json (Text json, GString *out);
