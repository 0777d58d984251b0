/* A piece starts at `{`, or at `["` for a message, and ends where its brackets balance. Any other
 * `[` opens a list of pieces. A string never runs past the end of its line. */
#include "daemon/ingest/framer.h"

#include "store/event/event-json.h"
#include "store/stated-limits.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum {
  BETWEEN_PIECES,
  IN_STRAY_TEXT,
  AFTER_BRACKET, /* which may open a list or a message */
  IN_PIECE,
  IN_STRING,
  AFTER_BACKSLASH,
} State;

struct Framer {
  const FramerFuncs *funcs;
  void *data;
  State state;

  uint64_t line;
  size_t indent;
  bool line_is_blank; /* so far */
  uint64_t last_stray_line;
  char last_stray; /* the last byte of stray text that was not a space */

  size_t open_lists;
  uint64_t list_line; /* of the outermost */

  GString *piece;
  size_t piece_length; /* more than is held, if it is too long */
  size_t depth;
  uint64_t piece_line;
  size_t piece_indent;
  bool piece_is_compact; /* its first line holds more than its bracket */
};

Framer *
framer_new (const FramerFuncs *funcs, void *data)
{
  Framer *framer = g_new (Framer, 1);

  *framer = (Framer){ funcs, data, .line = 1, .line_is_blank = true, .piece = g_string_new (NULL) };
  return framer;
}

void
framer_free (Framer *framer)
{
  if (framer == NULL)
    return;
  g_string_free (framer->piece, true);
  g_free (framer);
}

static void
hold (Framer *framer, const char *bytes, size_t length)
{
  framer->piece_length += length;
  if (framer->piece_length <= LIMIT_MESSAGE_BYTES)
    g_string_append_len (framer->piece, bytes, (gssize) length);
}

static void
open_piece (Framer *framer, State state, char bracket)
{
  framer->state = state;
  framer->depth = 1;
  framer->piece_line = framer->line;
  framer->piece_indent = framer->indent;
  framer->piece_is_compact = false;
  framer->piece_length = 0;
  g_string_truncate (framer->piece, 0);
  hold (framer, &bracket, 1);
}

/* Whether @piece is a NIP-01 message that brings no event, such as EOSE. */
static bool
is_other_message (const char *piece)
{
  if (piece[0] != '[')
    return false;

  const char *type = strchr (piece, '"') + 1;
  size_t length = strspn (type, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-");
  return length > 0 && type[length] == '"' && !g_str_has_prefix (type, "EVENT\"");
}

static void
close_piece (Framer *framer)
{
  const GString *piece = framer->piece;

  framer->state = BETWEEN_PIECES;
  if (framer->piece_length > LIMIT_MESSAGE_BYTES)
    framer->funcs->problem ("the event is larger than the limit of 1 MiB", framer->piece_line,
                            framer->data);
  else if (framer->depth > 0 || !is_other_message (piece->str))
    framer->funcs->piece ((Text){ piece->str, piece->len }, framer->piece_line, framer->data);
}

static void
close_stray_text (Framer *framer)
{
  framer->state = BETWEEN_PIECES;
  if (framer->last_stray == '=' || framer->last_stray_line == framer->line)
    return;
  framer->last_stray_line = framer->line;
  framer->funcs->problem ("this is not an event: expected a JSON object", framer->line,
                          framer->data);
}

static void
open_list (Framer *framer)
{
  framer->state = BETWEEN_PIECES;
  if (framer->open_lists++ == 0)
    framer->list_line = framer->piece_line;
}

/* Whether @c, the first byte on its line, starts the next value although a piece is still open.
 * What lies within a piece is indented further, unless nothing is indented at all: then tags, too,
 * start their lines, but such a piece has its opening bracket on a line of its own. */
static bool
interrupts_piece (const Framer *framer, char c)
{
  return framer->line_is_blank && framer->indent <= framer->piece_indent &&
         (c == '{' || (c == '[' && framer->piece_is_compact));
}

static void
read_between_pieces (Framer *framer, char c)
{
  if (c == '{') {
    open_piece (framer, IN_PIECE, c);
  } else if (c == '[') {
    open_piece (framer, AFTER_BRACKET, c);
  } else if (c == ']') {
    framer->open_lists -= framer->open_lists > 0;
  } else if (c == '\0' || strchr (",;" BYTE_ORDER_MARK, c) == NULL) {
    framer->state = IN_STRAY_TEXT;
    framer->last_stray = c;
  }
}

static void
read_in_piece (Framer *framer, char c)
{
  hold (framer, &c, 1);
  framer->piece_is_compact |= framer->line == framer->piece_line;
  if (c == '"')
    framer->state = IN_STRING;
  else if (c == '{' || c == '[')
    framer->depth++;
  else if ((c == '}' || c == ']') && --framer->depth == 0)
    close_piece (framer);
}

/* For a byte outside a string that is not a space. */
static void
read_token_byte (Framer *framer, char c)
{
  if (framer->state == AFTER_BRACKET && c == '"')
    framer->state = IN_PIECE;
  else if (framer->state == AFTER_BRACKET)
    open_list (framer);
  else if (framer->state == IN_PIECE && interrupts_piece (framer, c))
    close_piece (framer);
  else if (framer->state == IN_STRAY_TEXT && (c == '{' || c == '['))
    close_stray_text (framer);

  if (framer->state == IN_PIECE)
    read_in_piece (framer, c);
  else if (framer->state == IN_STRAY_TEXT)
    framer->last_stray = c;
  else
    read_between_pieces (framer, c);
  framer->line_is_blank = false;
}

static void
read_space (Framer *framer, char c)
{
  if (framer->state == IN_PIECE)
    hold (framer, &c, 1);
  if (c != '\n') {
    framer->indent += framer->line_is_blank;
    return;
  }
  if (framer->state == IN_STRAY_TEXT)
    close_stray_text (framer);
  framer->line++;
  framer->indent = 0;
  framer->line_is_blank = true;
}

/* Returns where it stopped. Nearly all of the input goes through here. */
static const char *
read_in_string (Framer *framer, const char *next, const char *end)
{
  static const bool special[256] = { ['"'] = true, ['\\'] = true, ['\n'] = true };
  const char *start = next;

  if (framer->state == AFTER_BACKSLASH && *next != '\n')
    next++;
  while (next < end && !special[(uint8_t) *next])
    next++;

  if (next == end)
    framer->state = IN_STRING;
  else if (*next == '\n')
    framer->state = IN_PIECE;
  else
    framer->state = *next++ == '"' ? IN_PIECE : AFTER_BACKSLASH;
  hold (framer, start, next - start);
  return next;
}

void
framer_feed (Framer *framer, Text input)
{
  const char *next = input.data, *end = next + input.length;

  while (next < end) {
    if (framer->state == IN_STRING || framer->state == AFTER_BACKSLASH)
      next = read_in_string (framer, next, end);
    else if (g_ascii_isspace (*next))
      read_space (framer, *next++);
    else
      read_token_byte (framer, *next++);
  }
}

void
framer_finish (Framer *framer)
{
  if (framer->state == AFTER_BRACKET)
    open_list (framer);
  else if (framer->state == IN_STRAY_TEXT)
    close_stray_text (framer);
  else if (framer->state != BETWEEN_PIECES)
    close_piece (framer);

  if (framer->open_lists > 0) {
    g_autofree char *reason = g_strdup_printf ("the list that opens on line %" G_GUINT64_FORMAT
                                               " does not end: is the file cut short?",
                                               framer->list_line);
    framer->funcs->problem (reason, framer->line, framer->data);
  }
}

Event *
framer_parse (Text piece, GError **error)
{
  g_autoptr (json_t) json = json_parse (piece, error);

  if (json == NULL)
    return NULL;
  if (!json_is_array (json))
    return event_from_json (json, error);

  /* A relay puts a subscription id before the event, and a client does not. */
  const json_t *event = json_array_get (json, json_array_size (json) - 1);
  if (g_strcmp0 (json_string_value (json_array_get (json, 0)), "EVENT") == 0 &&
      json_array_size (json) <= 3)
    return event_from_json (event, error);
  roost_set_error (error, ROOST_ERROR_INVALID, "this is neither an event nor a NIP-01 message");
  return NULL;
}
