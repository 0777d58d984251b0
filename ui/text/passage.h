/* Text from events, made fit for a label. All markup in the reader that holds a stranger's words is
 * written here, and so is the rule for what may be a link.
 *
 * Control characters and direction overrides are dropped, piles of combining marks are thinned, and
 * a passage is short enough for Pango to lay out in a few milliseconds. Any thread. */
#pragma once

#include "store/event/event.h"

typedef enum {
  PASSAGE_BODY,
  PASSAGE_TITLE,
  PASSAGE_CREDIT,
  PASSAGE_HEADING,
  PASSAGE_SUBHEADING,
  PASSAGE_QUOTE,
  PASSAGE_CODE,
  PASSAGE_RULE,
  PASSAGE_IMAGE,
} PassageRole;

typedef enum {
  EMPHASIS_BOLD = 1 << 0,
  EMPHASIS_ITALIC = 1 << 1,
  EMPHASIS_STRUCK = 1 << 2,
  EMPHASIS_CODE = 1 << 3,
} Emphasis;

/* A :shortcode:, in bytes of the passage's text without its markup. */
typedef struct {
  guint start, end;
  char *url;
} EmojiSpan;

typedef struct {
  PassageRole role;
  guint indent;
  GString *markup;
  GArray *emoji; /* EmojiSpan */
  char *marker;  /* the bullet or number of the list item that it opens, or NULL */
  char *image;   /* the URL of a PASSAGE_IMAGE */
} Passage;

void passage_free (Passage *passage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Passage, passage_free)

typedef struct {
  /* A passage ends at the first space after this many, or soon after. It ends sooner if it is thick
   * with emoji or changes of script. */
  guint characters;
  guint lines;
  bool just_one; /* cut what does not fit, where otherwise a further passage would begin */
} PassageLimits;

typedef struct PassageWriter PassageWriter;

PassageWriter *passage_writer_new (PassageLimits limits);
void passage_writer_free (PassageWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PassageWriter, passage_writer_free)

/* What is written next starts a new passage. */
void passage_writer_begin (PassageWriter *writer, PassageRole role, guint indent);

/* @marker, which may be NULL, goes to the next passage that has text. */
void passage_writer_set_marker (PassageWriter *writer, const char *marker);

void passage_writer_set_emphasis (PassageWriter *writer, Emphasis emphasis);

/* Appends @text, which is UTF-8. It links to @route, unless that is NULL or is nothing that an
 * event may link to: a web address, a `nostr:` reference or a hashtag. */
void passage_writer_append (PassageWriter *writer, Text text, const char *route);

void passage_writer_append_emoji (PassageWriter *writer, Text shortcode, Text url);

/* Adds a passage without text: a PASSAGE_RULE, or a PASSAGE_IMAGE of @url. */
void passage_writer_append_block (PassageWriter *writer, PassageRole role, Text url);

/* Whether text has been left out. */
bool passage_writer_is_cut (const PassageWriter *writer);

/* The passages (Passage *) so far, none of them empty. */
GPtrArray *passage_writer_finish (PassageWriter *writer);

/* As plain_one_line(), but empty where that gives NULL. */
char *passage_plain_line (Text text, guint characters);
