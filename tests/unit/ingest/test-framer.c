/* In the inputs, @ stands for an event on one line, and ' for ". What comes out is written "3" for
 * that event starting on line 3, and "3!" for a rejection there. */
#include "daemon/ingest/framer.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/stated-limits.h"
#include "tests/support/support.h"

static void
on_problem (const char *reason, uint64_t line, void *log)
{
  g_assert_cmpstr (reason, !=, "");
  g_string_append_printf (log, " %" G_GUINT64_FORMAT "!", line);
}

static void
on_piece (Text text, uint64_t line, void *log)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Event) event = framer_parse (text, &error);

  if (event == NULL) {
    on_problem (error->message, line, log);
    return;
  }
  g_assert_nonnull (event_verify_id (event, NULL));
  g_string_append_printf (log, " %" G_GUINT64_FORMAT, line);
}

static char *
frame (const GString *input, size_t step)
{
  static const FramerFuncs funcs = { on_piece, on_problem };
  GString *log = g_string_new (NULL);
  g_autoptr (Framer) framer = framer_new (&funcs, log);

  for (size_t at = 0; at < input->len; at += step) {
    size_t length = MIN (step, input->len - at);
    g_autofree char *part = memcpy (g_malloc0 (length + 1), input->str + at, length);
    framer_feed (framer, (Text){ part, length });
  }
  framer_finish (framer);
  return g_strchug (g_string_free (log, false));
}

/* Its strings hold all that could mislead the framer. */
static GString *
event_text (void)
{
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 100, "}\n{\"[\\", "[['t',']}'],[]]");
  GString *text = g_string_new (NULL);

  event_append_json (event, text);
  return text;
}

static GString *
expand (const char *pattern)
{
  g_autoptr (GString) event = event_text ();
  GString *input = g_string_new (pattern);

  g_string_replace (input, "'", "\"", 0);
  g_string_replace (input, "@", event->str, 0);
  return input;
}

static void
assert_frames (const GString *input, const char *expected)
{
  static const size_t steps[] = { 1, 2, 7, 300, G_MAXINT };

  for (size_t i = 0; i < G_N_ELEMENTS (steps); i++) {
    g_autofree char *log = frame (input, steps[i]);
    g_assert_cmpstr (log, ==, expected);
  }
}

/* With either line ending, and with or without a byte order mark. */
static void
check (const char *pattern, const char *expected)
{
  g_autoptr (GString) input = expand (pattern);

  assert_frames (input, expected);
  g_string_replace (input, "\n", "\r\n", 0);
  g_string_prepend (input, "\xef\xbb\xbf");
  assert_frames (input, expected);
}

static void
test_backup_forms (void)
{
  check ("", "");
  check ("@\n@\n", "1 2");
  check ("\n@\n \t\n@", "2 4");
  check ("@@ @", "1 1 1");
  check ("[]", "");
  check ("[@,@]", "1 1");
  check ("[\n  @,\n  @\n]\n[@]\n", "2 3 5");
  check ("const data = [@,\n@];\n", "1 2");
  check ("export const data =\n[@]", "2");
  check ("@\n\xef\xbb\xbf@\n", "1 2");
}

static void
test_captured_messages (void)
{
  check ("['REQ','s',{'kinds':[1]}]\n['EVENT','s',@]\n['NOTICE','{[']\n[ 'EVENT', @ ]\n"
         "['OK','x',true,'']\n['NEG-MSG','s','61']\n['AUTH',@]\n['EOSE','s']",
         "2 4");
  check ("['EVENT', 's',\n  @]", "1");
  check ("[['EVENT','s',@],\n['EOSE','s']]", "1");
  check ("['EVENT','s']\n['EVENT']\n['hello']\n['EVENT','s',@,@]\n@", "1! 2! 3! 4! 5");
  check ("['EOSE','s'\n['EVENT','s',@]", "1! 2");
}

static void
test_pretty_printed (void)
{
  g_autoptr (GString) text = event_text ();
  g_autoptr (json_t) event = json_parse (text_of (text->str), NULL);

  /* Some clients add fields of their own. */
  json_object_set_new (event, "seen", test_json ("[{'on':{'relay':1}}]"));
  g_autoptr (json_t) list = json_pack ("[OO]", event, event);
  g_autofree char *indented = json_dumps (list, JSON_INDENT (2));
  check (indented, "2 24");

  json_object_del (event, "seen");
  g_autofree char *plain = json_dumps (list, JSON_INDENT (1));
  g_autoptr (GRegex) indentation = g_regex_new ("\n +", 0, 0, NULL);
  g_autofree char *flat = g_regex_replace_literal (indentation, plain, -1, 0, "\n", 0, NULL);
  check (flat, "2 17");
}

static void
test_broken_lines (void)
{
  check ("@\nhello, world\n@", "1 2! 3");
  check ("{}\n{'id':1}\n42\n'text'\n@", "1! 2! 3! 4! 5");
  check ("{'content':'a raw\nnewline'}\n@", "1! 3");
  check ("received: @\n@", "1! 1 2");
  check ("[\n  {\n    'id': 'cut\n  @,\n  @\n]", "2! 4 5");
  check ("[{'id':\n @,\n @]", "1! 2 3");
  check ("{\n['EVENT','s',@]", "1! 2");
  check ("[@,null,@]", "1 1! 1");
  check ("[\n@,\n@", "2 3 3!");

  g_autoptr (GString) with_nul = expand ("x\n{'x'}\n@");
  with_nul->str[0] = with_nul->str[4] = '\0';
  assert_frames (with_nul, "1! 2! 3");
}

/* Wherever a line is cut off, it is reported and the next is read. */
static void
test_every_truncation (void)
{
  static const char *const forms[] = { "@", "['EVENT','s',@]" };

  for (size_t form = 0; form < G_N_ELEMENTS (forms); form++) {
    g_autoptr (GString) line = expand (forms[form]);

    for (size_t length = 1 + form; length < line->len; length++) {
      g_autoptr (GString) input = g_string_new_len (line->str, (gssize) length);
      assert_frames (input, "1!");
      g_string_append_printf (input, "\n%s", line->str);
      assert_frames (input, "1! 2");
    }
  }
}

/* Whatever stands on one line, the events around it are read. */
static void
test_random_damage (void)
{
  static const char alphabet[] = "{}[]\"\\,:= \taE";
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (GString) event = event_text ();

  for (int round = 0; round < 20000; round++) {
    g_autoptr (GString) input = g_string_new (event->str);

    g_string_append_c (input, '\n');
    for (int n = g_rand_int_range (random, 1, 12); n > 0; n--)
      g_string_append_c (input, alphabet[g_rand_int_range (random, 0, sizeof alphabet - 1)]);
    g_string_append_printf (input, "\n%s\n%s\n", event->str, event->str);

    g_autofree char *log = frame (input, G_MAXINT);
    g_assert_true (g_str_has_prefix (log, "1 "));
    if (strstr (log, " 3 4") == NULL)
      g_error ("%s gave %s", input->str, log);
  }
}

static void
test_oversized (void)
{
  static const size_t lengths[] = { LIMIT_EVENT_BYTES, 3 * LIMIT_MESSAGE_BYTES };

  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++) {
    g_autofree char *content = g_strnfill (lengths[i], 'x');
    g_autoptr (Event) big = test_event (KIND_NOTE, 1, 100, content, NULL);
    g_autoptr (GString) input = expand ("@\n");
    g_autoptr (GString) rest = expand ("\n@");

    event_append_json (big, input);
    g_string_append (input, rest->str);
    g_autofree char *log = frame (input, 100000);
    g_assert_cmpstr (log, ==, "1 2! 3");
  }
}

/* More than the parser's arena holds. */
static void
test_large_event (void)
{
  g_autoptr (GString) tags = g_string_new ("[[]");
  g_autoptr (GString) input = g_string_new (NULL);

  for (unsigned i = 0; i < 3000; i++)
    g_string_append_printf (tags, ",['t','%u']", i);
  g_autoptr (Event) event = test_event (KIND_FOLLOW_LIST, 1, 100, "", "%s]", tags->str);
  event_append_json (event, input);
  assert_frames (input, "1");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/framer/backup-forms", test_backup_forms);
  g_test_add_func ("/framer/captured-messages", test_captured_messages);
  g_test_add_func ("/framer/pretty-printed", test_pretty_printed);
  g_test_add_func ("/framer/broken-lines", test_broken_lines);
  g_test_add_func ("/framer/every-truncation", test_every_truncation);
  g_test_add_func ("/framer/random-damage", test_random_damage);
  g_test_add_func ("/framer/oversized", test_oversized);
  g_test_add_func ("/framer/large-event", test_large_event);
  return g_test_run ();
}
