#include "daemon/cli/print/view-printer.h"

#include "daemon/cli/print/flow.h"
#include "daemon/cli/print/members.h"
#include "store/event/plain.h"
#include "store/event/reference.h"
#include "store/event/relative-time.h"
#include "store/views/profile.h"

enum {
  MAX_THREAD_DEPTH = 12,
  EXCERPT_LEAD_BYTES = 80,
  EXCERPT_BYTES = 280,
};

/* Bytes of a note's content. */
typedef struct {
  size_t start, end;
} Span;

static void
print_name (const ViewPrinter *printer, Flow *flow, Style style, const char *lead,
            const Pubkey *person)
{
  g_autoptr (Profile) profile = profile_load (printer->snapshot, person, NULL);
  flow_printf (flow, style, "%s%s", lead, profile != NULL ? profile->label : "someone");
}

/* Prints @span of @content, with the search's matches in it lit up. */
static void
print_span (Flow *flow, Style style, Text content, Span span, const json_t *matches)
{
  for (size_t i = 0; i < json_array_size (matches) && span.start < span.end; i++) {
    const json_t *match = json_array_get (matches, i);
    size_t start = json_integer_value (json_array_get (match, 0));
    size_t end = json_integer_value (json_array_get (match, 1));
    start = CLAMP (start, span.start, span.end);
    end = CLAMP (end, start, span.end);
    flow_text (flow, style, (Text){ content.data + span.start, start - span.start });
    flow_text (flow, STYLE_MATCH, (Text){ content.data + start, end - start });
    span.start = end;
  }
  flow_text (flow, style, (Text){ content.data + span.start, span.end - span.start });
}

static bool
names_person (const json_t *pointer, Pubkey *out)
{
  return json_object_get (pointer, "id") == NULL && json_object_get (pointer, "kind") == NULL &&
         member_bytes32 (pointer, "pubkey", out);
}

static void
print_content (const ViewPrinter *printer, Flow *flow, const json_t *item, Span shown)
{
  Text content = member_text (json_object_get (item, "event"), "content");
  const json_t *tokens = json_object_get (item, "tokens");
  size_t end = 0;
  for (size_t i = 0; i < json_array_size (tokens) && end < shown.end; i++) {
    const json_t *token = json_array_get (tokens, i);
    Span span = { MAX (end, shown.start), 0 };
    end += member_text (token, "text").length;
    span.end = MIN (end, shown.end);
    if (span.start >= span.end)
      continue;

    const char *type = member_string (token, "type");
    bool is_plain = strcmp (type, "text") == 0 || strcmp (type, "emoji") == 0;
    Pubkey person;
    if (names_person (json_object_get (token, "to"), &person))
      print_name (printer, flow, STYLE_LINK, "@", &person);
    else
      print_span (flow, is_plain ? STYLE_PLAIN : STYLE_LINK, content, span,
                  json_object_get (item, "matches"));
  }
}

/* In a list, an article is its summary, or else a piece from the first match or the start. */
static void
print_excerpt (const ViewPrinter *printer, Flow *flow, const json_t *item, Text content)
{
  const json_t *match = json_array_get (json_object_get (item, "matches"), 0);
  Text summary = member_text (json_object_get (item, "article"), "summary");
  if (match == NULL && summary.length > 0) {
    flow_text (flow, STYLE_PLAIN, summary);
    return;
  }

  size_t start = MAX (json_integer_value (json_array_get (match, 0)) - EXCERPT_LEAD_BYTES, 0);
  Span span = { plain_cut (content, start).length,
                plain_cut (content, start + EXCERPT_BYTES).length };
  flow_text (flow, STYLE_FAINT, text_of (span.start > 0 ? "…" : ""));
  print_content (printer, flow, item, span);
  flow_text (flow, STYLE_FAINT, text_of (span.end < content.length ? "…" : ""));
}

static void
print_body (const ViewPrinter *printer, Flow *flow, const json_t *item)
{
  const json_t *warning = json_object_get (item, "content_warning");
  if (warning != NULL) {
    flow_printf (flow, STYLE_BAD, "Content warning%s",
                 json_string_length (warning) > 0 ? ": " : "");
    flow_text (flow, STYLE_BAD, json_string_text (warning));
    flow_text (flow, STYLE_FAINT, text_of (printer->reveals ? "" : " (--reveal shows the note)"));
    flow_end_line (flow);
    if (!printer->reveals)
      return;
  }

  const json_t *article = json_object_get (item, "article");
  flow_text (flow, STYLE_STRONG, member_text (article, "title"));
  flow_end_line (flow);

  Text content = member_text (json_object_get (item, "event"), "content");
  while (content.length > 0 && g_ascii_isspace (content.data[content.length - 1]))
    content.length--;
  if (article != NULL && !member_is_true (item, "focus"))
    print_excerpt (printer, flow, item, content);
  else
    print_content (printer, flow, item, (Span){ 0, content.length });
  flow_end_line (flow);
}

static void
print_id (Flow *flow, const json_t *object)
{
  EventId id;
  if (!member_bytes32 (object, "id", &id))
    return;
  g_autofree char *code = reference_encode_note (&id);
  output_printf (flow->output, STYLE_FAINT, "%s%s", flow->indent, code);
  output_end_line (flow->output);
}

static void
print_counts (Flow *flow, const json_t *counts)
{
  static const char *const nouns[][2] = {
    { "replies", "reply" },    { "reposts", "repost" }, { "reactions", "reaction" },
    { "dislikes", "dislike" }, { "zaps", "zap" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (nouns); i++) {
    long long count = member_integer (counts, nouns[i][0]);
    if (count > 0)
      flow_printf (flow, STYLE_FAINT, "%s%lld %s", flow->in_line ? " · " : "", count,
                   nouns[i][count == 1]);
  }
  flow_end_line (flow);
}

static void
print_age (const ViewPrinter *printer, const json_t *item)
{
  int64_t time = member_integer (json_object_get (item, "event"), "created_at");
  output_printf (printer->output, STYLE_FAINT, " · %s",
                 relative_time (time, snapshot_get_time (printer->snapshot)).text);
}

/* The author in a tag is the replier's claim, so only a parent that is held gives a name. */
static void
print_parent (const ViewPrinter *printer, const json_t *parent)
{
  EventId id;
  const Event *held = NULL;
  if (member_bytes32 (parent, "id", &id))
    snapshot_find (printer->snapshot, &id, &held, NULL);
  g_autoptr (Profile) author =
      held != NULL ? profile_load (printer->snapshot, &held->pubkey, NULL) : NULL;
  output_printf (printer->output, STYLE_FAINT, " · reply%s%s", author != NULL ? " to " : "",
                 author != NULL ? author->label : "");
}

static void
print_note (const ViewPrinter *printer, const json_t *item, const char *margin)
{
  Output *output = printer->output;
  bool in_thread = json_object_get (item, "depth") != NULL;
  output_text (output, STYLE_FAINT, text_of (margin));
  output_text (output, member_is_true (item, "focus") ? STYLE_MATCH : STYLE_STRONG,
               member_text (json_object_get (item, "author"), "label"));
  print_age (printer, item);
  if (!in_thread && json_object_get (item, "parent") != NULL)
    print_parent (printer, json_object_get (item, "parent"));
  output_end_line (output);

  g_autofree char *indent = g_strconcat (margin, "  ", NULL);
  Flow flow = { .output = output, .indent = indent };
  print_body (printer, &flow, item);
  print_counts (&flow, json_object_get (item, "counts"));
  print_id (&flow, json_object_get (item, "event"));
}

static void
print_absence (const ViewPrinter *printer, const char *margin, const char *reason,
               const json_t *pointer)
{
  g_autofree char *indent = g_strconcat (margin, "  ", NULL);
  output_printf (printer->output, STYLE_FAINT, "%s(%s)", margin, reason);
  output_end_line (printer->output);
  print_id (&(Flow){ .output = printer->output, .indent = indent }, pointer);
}

static void
print_repost (const ViewPrinter *printer, const json_t *item)
{
  Output *output = printer->output;
  size_t people = json_array_size (json_object_get (item, "reposted_by"));
  output_printf (output, STYLE_GOOD, "↻ %s",
                 member_string (json_object_get (item, "author"), "label"));
  if (people > 1)
    output_printf (output, STYLE_GOOD, " and others");
  output_printf (output, STYLE_GOOD, " reposted");
  print_age (printer, item);
  output_end_line (output);

  if (json_object_get (item, "reposted") != NULL)
    print_note (printer, json_object_get (item, "reposted"), "");
  else
    print_absence (printer, "", "a note that is not in the store",
                   json_object_get (item, "target"));
}

void
view_print_note (const ViewPrinter *printer, const json_t *item)
{
  /* Only a repost has no counts of its own. */
  if (json_object_get (item, "counts") == NULL)
    print_repost (printer, item);
  else
    print_note (printer, item, "");
  output_end_line (printer->output);
}

void
view_print_thread_node (const ViewPrinter *printer, const json_t *item)
{
  long long depth = member_integer (item, "depth");
  g_autoptr (GString) margin = g_string_new (NULL);
  for (long long level = 0; level < MIN (depth, MAX_THREAD_DEPTH); level++)
    g_string_append (margin, "│ ");

  if (depth > 0) {
    output_text (printer->output, STYLE_FAINT, (Text){ margin->str, margin->len - 1 });
    output_end_line (printer->output);
  }
  if (json_object_get (item, "event") == NULL)
    print_absence (printer, margin->str, "a note that is not in the store",
                   json_object_get (item, "missing"));
  else if (member_is_true (item, "muted") && !member_is_true (item, "focus"))
    print_absence (printer, margin->str, "muted", json_object_get (item, "event"));
  else
    print_note (printer, item, margin->str);
}

static void
print_standing (Output *output, const json_t *person)
{
  if (member_is_true (person, "followed"))
    output_printf (output, STYLE_GOOD, " · followed");
  if (member_is_true (person, "muted"))
    output_printf (output, STYLE_BAD, " · muted");
  output_end_line (output);
}

void
view_print_profile (const ViewPrinter *printer, const json_t *person)
{
  static const char *const fields[][2] = {
    { "name", "Name" },       { "npub", "Key" },        { "nip05", "Claims to be" },
    { "website", "Website" }, { "picture", "Picture" }, { "lud16", "Lightning" },
  };

  Output *output = printer->output;
  output_text (output, STYLE_STRONG, member_text (person, "label"));
  print_standing (output, person);

  Flow flow = { .output = output, .indent = "  " };
  if (!member_is_true (person, "known"))
    flow_printf (&flow, STYLE_FAINT, "Their profile is not in the store.");
  flow_text (&flow, STYLE_PLAIN, member_text (person, "about"));
  flow_end_line (&flow);
  output_end_line (output);

  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    if (member_text (person, fields[i][0]).length > 0)
      output_field (output, fields[i][1], "%s", member_string (person, fields[i][0]));
  output_field (output, "Follows", "%lld", member_integer (person, "follows"));
  output_field (output, "Followers", "%lld in the store", member_integer (person, "followers"));
  output_end_line (output);
}

void
view_print_person (const ViewPrinter *printer, const json_t *person)
{
  Output *output = printer->output;
  output_printf (output, STYLE_FAINT, "%s  ", member_string (person, "npub"));
  output_text (output, STYLE_STRONG, member_text (person, "label"));
  if (member_text (person, "nip05").length > 0)
    output_printf (output, STYLE_FAINT, " · %s", member_string (person, "nip05"));
  print_standing (output, person);
}
