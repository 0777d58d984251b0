/* What messages of both directions share: a JSON array that begins with a verb. */
#pragma once

#include "store/event/json-string.h"

/* Parses @json and finds its verb in @verbs, whose entry 0 is not looked at. */
json_t *message_parse (Text json, const char *const *verbs, size_t verb_count, unsigned *verb,
                       GError **error);

/* Element 1. @out is also set for an id that is refused, as long as it can be sent back. */
bool message_read_subscription (const json_t *array, char **out, GError **error);

/* The negentropy frame that element @index holds in hex. */
bool message_read_frame (const json_t *array, size_t index, GBytes **out, GError **error);

/* Appends the opening bracket and @verb, then @first as a string unless it is NULL. */
void message_begin (GString *out, const char *verb, const char *first);

/* Each of these appends the last element and the closing bracket. */
void message_end_with_event (GString *out, const Event *event);
void message_end_with_frame (GString *out, GBytes *frame);
