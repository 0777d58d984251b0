/* The shapes of tokens. Each function gives the length in bytes of the token at
 * the very start of @text, or 0. One that fails has read no further than one word. */
#pragma once

#include "store/event/event.h"

/* An http or https URL, without the punctuation of the sentence around it. */
size_t shape_url (Text text);

/* A # and a word that holds a letter. */
size_t shape_hashtag (Text text);

/* Whether @c joins what follows it into one word, in a script that puts spaces between words. */
bool shape_is_inside_word (gunichar c);

/* What looks like a NIP-19 code for a person or an event. */
size_t shape_code (Text text);

/* "#[n]" */
size_t shape_tag_number (Text text, size_t *number);

/* ":name:" */
size_t shape_shortcode (Text text);
