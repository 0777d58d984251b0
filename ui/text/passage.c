#include "ui/text/passage.h"

#include "store/event/plain.h"
#include "ui/model/route.h"

enum {
  WORD_OVERRUN = 40, /* how far past its limit a passage waits for a space */
  EMOJI_IN_A_PASSAGE = 48,
  SPACES_IN_A_ROW = 24,
  COSTLY_WEIGHT = 4, /* in characters */
  FIRST_PICTOGRAPH = 0x2600,
};

struct PassageWriter {
  PassageLimits limits;
  GPtrArray *passages;
  PassageRole role;
  guint indent;
  Emphasis emphasis;
  char *marker;
  bool is_cut;

  Passage *open; /* the last of the passages, or NULL if the next character starts one */
  guint bytes, characters, lines;
  guint costly; /* the characters that are slow to lay out or draw */
  GUnicodeScript script;
  guint marks;            /* since the last base character */
  guint newlines, spaces; /* held back, so that no passage ends in them */
};

static const struct {
  Emphasis emphasis;
  const char *attribute;
} EMPHASES[] = {
  { EMPHASIS_BOLD, " weight=\"bold\"" },
  { EMPHASIS_ITALIC, " style=\"italic\"" },
  { EMPHASIS_STRUCK, " strikethrough=\"true\"" },
  { EMPHASIS_CODE, " font_family=\"monospace\" size=\"90%\"" },
};

static void
emoji_span_clear (void *span)
{
  g_free (((EmojiSpan *) span)->url);
}

void
passage_free (Passage *passage)
{
  g_string_free (passage->markup, TRUE);
  g_array_unref (passage->emoji);
  g_free (passage->marker);
  g_free (passage->image);
  g_free (passage);
}

PassageWriter *
passage_writer_new (PassageLimits limits)
{
  PassageWriter *writer = g_new0 (PassageWriter, 1);
  writer->limits = limits;
  writer->passages = g_ptr_array_new_with_free_func ((GDestroyNotify) passage_free);
  return writer;
}

void
passage_writer_free (PassageWriter *writer)
{
  g_ptr_array_unref (writer->passages);
  g_free (writer->marker);
  g_free (writer);
}

void
passage_writer_begin (PassageWriter *writer, PassageRole role, guint indent)
{
  writer->role = role;
  writer->indent = indent;
  writer->open = NULL;
  writer->bytes = writer->characters = writer->lines = writer->newlines = writer->spaces = 0;
  writer->costly = 0;
}

void
passage_writer_set_marker (PassageWriter *writer, const char *marker)
{
  g_free (writer->marker);
  writer->marker = g_strdup (marker);
}

void
passage_writer_set_emphasis (PassageWriter *writer, Emphasis emphasis)
{
  writer->emphasis = emphasis;
}

static Passage *
add_passage (PassageWriter *writer, PassageRole role)
{
  Passage *passage = g_new (Passage, 1);
  *passage = (Passage){
    role, writer->indent, g_string_new (NULL), g_array_new (FALSE, FALSE, sizeof (EmojiSpan)), NULL,
    NULL
  };
  g_array_set_clear_func (passage->emoji, emoji_span_clear);
  g_ptr_array_add (writer->passages, passage);
  return passage;
}

static bool
is_newline (gunichar c)
{
  return c == '\n' || c == 0x2028 || c == 0x2029;
}

static bool
is_space (gunichar c)
{
  return c == ' ' || c == '\t' || is_newline (c);
}

static bool
is_full (const PassageWriter *writer)
{
  bool between_words = writer->newlines + writer->spaces > 0;
  guint weight = MAX (writer->characters, writer->costly * COSTLY_WEIGHT);
  return writer->lines + writer->newlines >= writer->limits.lines ||
         weight >= writer->limits.characters + (between_words ? 0 : WORD_OVERRUN);
}

static void
flush_run (PassageWriter *writer, GString *run, const char *route)
{
  if (run->len == 0)
    return;

  GString *markup = writer->open->markup;
  if (route != NULL) {
    /* A link's words can say anything, so its tooltip, which is markup again, shows the truth. */
    g_autofree char *href = g_markup_escape_text (route, -1);
    g_autofree char *title = route_is_web (route) ? g_markup_escape_text (href, -1) : NULL;
    g_string_append_printf (markup, "<a href=\"%s\"", href);
    if (title != NULL)
      g_string_append_printf (markup, " title=\"%s\"", title);
    g_string_append_c (markup, '>');
  }
  if (writer->emphasis != 0) {
    g_string_append (markup, "<span");
    for (size_t i = 0; i < G_N_ELEMENTS (EMPHASES); i++)
      if (writer->emphasis & EMPHASES[i].emphasis)
        g_string_append (markup, EMPHASES[i].attribute);
    g_string_append_c (markup, '>');
  }

  g_autofree char *escaped = g_markup_escape_text (run->str, (gssize) run->len);
  g_string_append (markup, escaped);
  g_string_append (markup, writer->emphasis != 0 ? "</span>" : "");
  g_string_append (markup, route != NULL ? "</a>" : "");
  writer->bytes += run->len;
  g_string_truncate (run, 0);
}

/* Writes the white space that was held back. Before a run it stays outside the run's link. */
static void
release_space (PassageWriter *writer, GString *run)
{
  if (writer->open == NULL) {
    writer->open = add_passage (writer, writer->role);
    writer->open->marker = g_steal_pointer (&writer->marker);
    writer->newlines = 0;
    writer->spaces = writer->role == PASSAGE_CODE ? writer->spaces : 0;
  }

  guint count = writer->newlines + writer->spaces;
  for (guint i = 0; i < count; i++)
    g_string_append_c (run->len > 0 ? run : writer->open->markup,
                       i < writer->newlines ? '\n' : ' ');
  writer->bytes += run->len > 0 ? 0 : count;
  writer->characters += count;
  writer->lines += writer->newlines;
  writer->newlines = writer->spaces = 0;
}

static void
hold_space (PassageWriter *writer, gunichar c)
{
  if (is_newline (c)) {
    writer->newlines = MIN (writer->newlines + 1, 2);
    writer->spaces = 0;
  } else {
    writer->spaces = MIN (writer->spaces + (c == '\t' ? 4 : 1), SPACES_IN_A_ROW);
  }
}

/* A change of script starts a new run, and a pictograph is a bitmap to be scaled. */
static void
count_character (PassageWriter *writer, gunichar c)
{
  GUnicodeScript script = g_unichar_get_script (c);
  writer->characters++;
  if (script > G_UNICODE_SCRIPT_INHERITED && script != writer->script) {
    writer->script = script;
    writer->costly++;
  } else if (c >= FIRST_PICTOGRAPH && g_unichar_type (c) == G_UNICODE_OTHER_SYMBOL) {
    writer->costly++;
  }
}

void
passage_writer_append (PassageWriter *writer, Text text, const char *route)
{
  g_autoptr (GString) run = g_string_new (NULL);
  if (route != NULL && !route_is_linkable (route))
    route = NULL;
  if (text.length > 0 && text.data[0] == ' ')
    writer->spaces = 0; /* something between two spaces is shown elsewhere */

  const char *end = text.data + text.length;
  for (const char *at = text.data; at < end && !writer->is_cut; at = g_utf8_next_char (at)) {
    gunichar c = g_utf8_get_char (at);
    if (is_space (c)) {
      hold_space (writer, c);
      continue;
    }
    if (plain_drops (c, &writer->marks))
      continue;

    if (writer->open != NULL && is_full (writer)) {
      flush_run (writer, run, route);
      if (writer->limits.just_one) {
        g_string_append (writer->open->markup, "…");
        writer->is_cut = true;
        return;
      }
      passage_writer_begin (writer, writer->role, writer->indent);
    }
    release_space (writer, run);
    g_string_append_unichar (run, c);
    count_character (writer, c);
  }
  flush_run (writer, run, route);
}

void
passage_writer_append_emoji (PassageWriter *writer, Text shortcode, Text url)
{
  passage_writer_append (writer, shortcode, NULL);
  bool is_whole = !writer->is_cut && writer->bytes >= shortcode.length;
  if (is_whole && writer->open->emoji->len < EMOJI_IN_A_PASSAGE) {
    EmojiSpan span = { writer->bytes - (guint) shortcode.length, writer->bytes,
                       g_strndup (url.data, url.length) };
    g_array_append_val (writer->open->emoji, span);
  }
}

void
passage_writer_append_block (PassageWriter *writer, PassageRole role, Text url)
{
  add_passage (writer, role)->image = g_strndup (url.data, url.length);
  passage_writer_begin (writer, writer->role, writer->indent);
}

bool
passage_writer_is_cut (const PassageWriter *writer)
{
  return writer->is_cut;
}

GPtrArray *
passage_writer_finish (PassageWriter *writer)
{
  return g_ptr_array_ref (writer->passages);
}

char *
passage_plain_line (Text text, guint characters)
{
  char *line = plain_one_line (text, characters);
  return line != NULL ? line : g_strdup ("");
}
