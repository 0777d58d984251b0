#include "ui/text/markdown.h"

#include <md4c.h>
#include <pango/pango.h>

#include "ui/model/route.h"
#include "ui/text/prose.h"

enum {
  DEEPEST_INDENT = 6,
};

typedef struct {
  PassageWriter *writer;
  Snapshot *snapshot;
  GString *text; /* md4c splits text at every mark, which would cut URLs apart */
  GArray *lists; /* guint for each open list: its next number, or 0 for bullets */
  char *link;
  Emphasis emphasis;
  guint quotes, images;
  bool in_code;
} Formatter;

static void
flush (Formatter *formatter)
{
  Text text = { formatter->text->str, formatter->text->len };
  bool is_literal = formatter->in_code || (formatter->emphasis & EMPHASIS_CODE) != 0;
  passage_writer_set_emphasis (formatter->writer, formatter->emphasis);
  if (formatter->link != NULL || is_literal)
    passage_writer_append (formatter->writer, text, formatter->link);
  else if (text.length > 0)
    prose_append (formatter->writer, formatter->snapshot, text, NULL);
  g_string_truncate (formatter->text, 0);
}

static void
begin (Formatter *formatter, PassageRole role)
{
  if (role == PASSAGE_BODY && formatter->quotes > 0)
    role = PASSAGE_QUOTE;
  passage_writer_begin (formatter->writer, role, MIN (formatter->lists->len, DEEPEST_INDENT));
}

static void
begin_item (Formatter *formatter)
{
  guint *number = &g_array_index (formatter->lists, guint, formatter->lists->len - 1);
  begin (formatter, PASSAGE_BODY);
  g_autofree char *marker = *number == 0 ? g_strdup ("•") : g_strdup_printf ("%u.", (*number)++);
  passage_writer_set_marker (formatter->writer, marker);
}

static int
enter_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Formatter *formatter = data;
  flush (formatter);

  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
    guint number = type == MD_BLOCK_OL ? MAX (1, ((MD_BLOCK_OL_DETAIL *) detail)->start) : 0;
    g_array_append_val (formatter->lists, number);
  } else if (type == MD_BLOCK_LI) {
    begin_item (formatter);
  } else if (type == MD_BLOCK_QUOTE) {
    formatter->quotes++;
  } else if (type == MD_BLOCK_HR) {
    passage_writer_append_block (formatter->writer, PASSAGE_RULE, text_of (""));
  } else if (type == MD_BLOCK_H) {
    bool is_major = ((MD_BLOCK_H_DETAIL *) detail)->level <= 2;
    begin (formatter, is_major ? PASSAGE_HEADING : PASSAGE_SUBHEADING);
  } else if (type == MD_BLOCK_CODE) {
    formatter->in_code = true;
    begin (formatter, PASSAGE_CODE);
  } else if (type == MD_BLOCK_TABLE || type == MD_BLOCK_P) {
    begin (formatter, PASSAGE_BODY);
  } else if (type == MD_BLOCK_THEAD) {
    formatter->emphasis |= EMPHASIS_BOLD;
  }
  return 0;
}

static int
leave_block (MD_BLOCKTYPE type, void *detail G_GNUC_UNUSED, void *data)
{
  Formatter *formatter = data;
  flush (formatter);

  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
    g_array_set_size (formatter->lists, formatter->lists->len - 1);
  else if (type == MD_BLOCK_LI)
    passage_writer_set_marker (formatter->writer, NULL);
  else if (type == MD_BLOCK_QUOTE)
    formatter->quotes--;
  else if (type == MD_BLOCK_CODE)
    formatter->in_code = false;
  else if (type == MD_BLOCK_THEAD)
    formatter->emphasis &= ~EMPHASIS_BOLD;
  else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD || type == MD_BLOCK_TR)
    g_string_append_c (formatter->text, type == MD_BLOCK_TR ? '\n' : '\t');
  return 0;
}

static Emphasis
emphasis_of (MD_SPANTYPE type)
{
  switch (type) {
  case MD_SPAN_STRONG:
    return EMPHASIS_BOLD;
  case MD_SPAN_EM:
    return EMPHASIS_ITALIC;
  case MD_SPAN_DEL:
    return EMPHASIS_STRUCK;
  case MD_SPAN_CODE:
    return EMPHASIS_CODE;
  default:
    return 0;
  }
}

static char *
copy_attribute (const MD_ATTRIBUTE *attribute)
{
  return g_strndup (attribute->text != NULL ? attribute->text : "", attribute->size);
}

static int
enter_span (MD_SPANTYPE type, void *detail, void *data)
{
  Formatter *formatter = data;
  flush (formatter);
  formatter->emphasis |= emphasis_of (type);

  if (type == MD_SPAN_A) {
    g_free (formatter->link);
    formatter->link = copy_attribute (&((MD_SPAN_A_DETAIL *) detail)->href);
  } else if (type == MD_SPAN_IMG && formatter->images++ == 0) {
    g_autofree char *url = copy_attribute (&((MD_SPAN_IMG_DETAIL *) detail)->src);
    if (route_is_web (url))
      passage_writer_append_block (formatter->writer, PASSAGE_IMAGE, text_of (url));
  }
  return 0;
}

static int
leave_span (MD_SPANTYPE type, void *detail G_GNUC_UNUSED, void *data)
{
  Formatter *formatter = data;
  flush (formatter);
  formatter->emphasis &= ~emphasis_of (type);

  if (type == MD_SPAN_A)
    g_clear_pointer (&formatter->link, g_free);
  else if (type == MD_SPAN_IMG)
    formatter->images--;
  return 0;
}

/* md4c leaves entities as they are. Pango knows the numeric ones and XML's five. */
static void
append_entity (GString *out, const char *entity, MD_SIZE size)
{
  g_autofree char *decoded = NULL;
  if (size == strlen ("&nbsp;") && memcmp (entity, "&nbsp;", size) == 0)
    g_string_append_unichar (out, 0xa0);
  else if (pango_parse_markup (entity, (int) size, 0, NULL, &decoded, NULL, NULL))
    g_string_append (out, decoded);
  else
    g_string_append_len (out, entity, size);
}

static int
on_text (MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
  Formatter *formatter = data;
  if (formatter->images > 0)
    return 0;

  if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR)
    g_string_append_c (formatter->text, type == MD_TEXT_BR ? '\n' : ' ');
  else if (type == MD_TEXT_ENTITY)
    append_entity (formatter->text, text, size);
  else
    g_string_append_len (formatter->text, text, size);
  return 0;
}

void
markdown_append (PassageWriter *writer, Snapshot *snapshot, Text markdown)
{
  static const MD_PARSER parser = {
    .flags = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH,
    .enter_block = enter_block,
    .leave_block = leave_block,
    .enter_span = enter_span,
    .leave_span = leave_span,
    .text = on_text,
  };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) lists = g_array_new (FALSE, FALSE, sizeof (guint));
  Formatter formatter = { .writer = writer, .snapshot = snapshot, .text = text, .lists = lists };
  md_parse (markdown.data, (MD_SIZE) markdown.length, &parser, &formatter);
  g_free (formatter.link);
}
