/* A piece starts at `{`, or at `["` for a message, and ends where its brackets balance. Any other
 * `[` opens a list of pieces. A string never runs past the end of its line. */
#include "daemon/ingest/framer.h"

#include "daemon/ingest/json-arena.h"
#include "store/event/event-json.h"
#include "store/event/plain.h"
#include "store/stated-limits.h"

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

  const char *next;   /* in the input that is being fed */
  const char *unheld; /* where the part of the piece that is still only in that input starts */
  GString *held;      /* the part from earlier input */
  size_t held_length; /* more than it has, if the piece is too long */
  size_t depth;
  uint64_t piece_line;
  size_t piece_indent;
  bool piece_is_message;
  bool piece_is_compact; /* its first line holds more than its bracket */
};

Framer *
framer_new (const FramerFuncs *funcs, void *data)
{
  Framer *framer = g_new (Framer, 1);

  *framer = (Framer){ funcs, data, .line = 1, .line_is_blank = true, .held = g_string_new (NULL) };
  return framer;
}

void
framer_free (Framer *framer)
{
  if (framer == NULL)
    return;
  g_string_free (framer->held, true);
  g_free (framer);
}

static void
hold (Framer *framer, const char *end)
{
  if (framer->held_length == 0)
    g_string_truncate (framer->held, 0);
  framer->held_length += end - framer->unheld;
  if (framer->held_length <= LIMIT_MESSAGE_BYTES)
    g_string_append_len (framer->held, framer->unheld, end - framer->unheld);
  framer->unheld = end;
}

static void
open_piece (Framer *framer, State state)
{
  framer->state = state;
  framer->depth = 1;
  framer->piece_line = framer->line;
  framer->piece_indent = framer->indent;
  framer->piece_is_message = state == AFTER_BRACKET;
  framer->piece_is_compact = false;
  framer->unheld = framer->next;
  framer->held_length = 0;
}

/* Whether @piece, whose brackets balance, is a NIP-01 message that brings no event, such as EOSE.
 */
static bool
is_other_message (Text piece)
{
  if (piece.data[0] != '[')
    return false;

  const char *type = (const char *) memchr (piece.data, '"', piece.length) + 1;
  size_t length = 0;
  while (g_ascii_isupper (type[length]) || type[length] == '-')
    length++;
  return length > 0 && type[length] == '"' && !(length == 5 && memcmp (type, "EVENT", 5) == 0);
}

static void
close_piece (Framer *framer, const char *end)
{
  Text piece = { framer->unheld, end - framer->unheld };

  if (framer->held_length > 0) {
    hold (framer, end);
    piece = (Text){ framer->held->str, framer->held_length };
  }
  if (piece.length > LIMIT_MESSAGE_BYTES)
    framer->funcs->problem ("the event is larger than the limit of 1 MiB", framer->piece_line,
                            framer->data);
  else if (framer->depth > 0 || !is_other_message (piece))
    framer->funcs->piece (piece, framer->piece_line, framer->data);
  framer->state = BETWEEN_PIECES;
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

/* Whether @c starts the next value although a piece is still open, which must then be broken. What
 * lies within a piece is indented further than its first line. But where nothing is indented, tags
 * start their lines too; such a piece has its opening bracket on a line of its own. */
static bool
interrupts_piece (const Framer *framer, char c)
{
  bool outdented = framer->indent <= framer->piece_indent;

  if (!framer->line_is_blank)
    return false;
  if (c == '{')
    return outdented || (framer->piece_is_compact && !framer->piece_is_message);
  return c == '[' && outdented && (framer->piece_is_compact || framer->depth == 1);
}

static void
read_between_pieces (Framer *framer, char c)
{
  if (c == '{') {
    open_piece (framer, IN_PIECE);
  } else if (c == '[') {
    open_piece (framer, AFTER_BRACKET);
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
  framer->piece_is_compact |= framer->line == framer->piece_line;
  if (c == '"')
    framer->state = IN_STRING;
  else if (c == '{' || c == '[')
    framer->depth++;
  else if ((c == '}' || c == ']') && --framer->depth == 0)
    close_piece (framer, framer->next + 1);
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
    close_piece (framer, framer->next);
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

/* Nearly all of the input goes through here. */
static void
read_in_string (Framer *framer, const char *end)
{
  const char *next = framer->next;

  if (framer->state == AFTER_BACKSLASH && *next != '\n')
    next++;
  next += strcspn (next, "\"\\\n");

  if (next == end)
    framer->state = IN_STRING;
  else if (*next == '\n' || *next == '"')
    framer->state = IN_PIECE;
  else
    framer->state = *next == '\\' ? AFTER_BACKSLASH : IN_STRING;
  framer->next = next + (next < end && *next != '\n');
}

void
framer_feed (Framer *framer, Text input)
{
  const char *end = input.data + input.length;

  g_return_if_fail (*end == '\0');
  framer->next = framer->unheld = input.data;
  while (framer->next < end) {
    if (framer->state == IN_STRING || framer->state == AFTER_BACKSLASH) {
      read_in_string (framer, end);
      continue;
    }
    if (g_ascii_isspace (*framer->next))
      read_space (framer, *framer->next);
    else
      read_token_byte (framer, *framer->next);
    framer->next++;
  }
  if (framer->state != BETWEEN_PIECES && framer->state != IN_STRAY_TEXT)
    hold (framer, end);
}

void
framer_finish (Framer *framer)
{
  framer->unheld = "";
  if (framer->state == AFTER_BRACKET)
    open_list (framer);
  else if (framer->state == IN_STRAY_TEXT)
    close_stray_text (framer);
  else if (framer->state != BETWEEN_PIECES)
    close_piece (framer, framer->unheld);

  if (framer->open_lists > 0) {
    g_autofree char *reason = g_strdup_printf ("the list that opens on line %" G_GUINT64_FORMAT
                                               " does not end: is the file cut short?",
                                               framer->list_line);
    framer->funcs->problem (reason, framer->line, framer->data);
  }
}

static Event *
parse_piece (Text piece, GError **error)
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

Event *
framer_parse (Text piece, GError **error)
{
  JsonArena arena;

  json_arena_enter (&arena);
  Event *event = parse_piece (piece, error);
  json_arena_leave ();
  return event;
}
