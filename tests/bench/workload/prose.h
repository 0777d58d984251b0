/* Made-up text with the statistics of real notes: a few common words, a long tail of rare ones,
 * several scripts, emoji and links. */
#pragma once

#include <glib.h>

typedef struct Prose Prose;

typedef enum {
  SCRIPT_ASCII,
  SCRIPT_ACCENTED,
  SCRIPT_CYRILLIC,
  SCRIPT_CJK,
} Script;

Prose *prose_new (unsigned seed, double cjk_share);
void prose_free (Prose *prose);

/* Borrowed. @rank is below WORKLOAD_WORDS, or below WORKLOAD_HASHTAGS. */
const char *prose_word (Prose *prose, Script script, unsigned rank);
const char *prose_hashtag (Prose *prose, unsigned rank);

const char *prose_draw_hashtag (Prose *prose, GRand *random);
const char *prose_draw_name (Prose *prose, GRand *random);
const char *prose_draw_emoji (GRand *random);

/* Appends about @length bytes in one script. */
void prose_append (Prose *prose, GRand *random, size_t length, GString *out);
