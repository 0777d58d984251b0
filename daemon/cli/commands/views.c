/* feed, mentions, thread, profile, search and people: the views of store/views, page by page. */
#include "daemon/cli/cli.h"
#include "daemon/cli/print/members.h"
#include "daemon/cli/print/view-printer.h"
#include "store/event/reference.h"
#include "store/views/json/commands.h"

enum {
  TERMINAL_LIMIT = 20,
  PROFILE_NOTES = 5,
  FIRST_PAGE = 100, /* small, so that `| head` is quick */
};

typedef struct {
  const char *name;
  ViewPrintFunc print;
  uint64_t limit; /* unless --limit is given; 0 for a view that takes none */
  bool has_notes;
  const char *if_empty; /* what to tell a person; may be NULL */
} View;

/* One view as it is being shown. */
typedef struct {
  Cli *cli;
  const View *view;
  Viewer *viewer;
  json_t *arguments;
  ViewMemo *memo;
  uint64_t shown;
  bool has_more;
} Showing;

static void
print_line (const Showing *showing, Snapshot *snapshot, Text line)
{
  Cli *cli = showing->cli;
  if (arguments_has (cli->arguments, "json")) {
    cli->out->is_json = true;
    g_string_append_len (cli->out->buffer, line.data, (gssize) line.length);
    return;
  }
  g_autoptr (json_t) item = json_parse (line, NULL);
  ViewPrinter printer = { cli->out, snapshot, arguments_has (cli->arguments, "reveal") };
  showing->view->print (&printer, item);
}

static bool
show_page (Showing *showing, GError **error)
{
  g_autoptr (Snapshot) snapshot = cli_snapshot (showing->cli, error);
  if (snapshot == NULL)
    return false;

  g_autoptr (GString) lines = g_string_new (NULL);
  ViewRequest request = { showing->viewer, snapshot, showing->arguments, NULL, showing->memo };
  ViewReply reply = { .json = lines, .as_lines = true };
  GError *cause = NULL;
  if (!view_command_run (view_command_find (showing->view->name), &request, &reply, &cause))
    return cli_pass_error (showing->cli, cause, error);

  for (const char *at = lines->str, *end; (end = strchr (at, '\n')) != NULL; at = end + 1) {
    print_line (showing, snapshot, (Text){ at, end + 1 - at });
    showing->shown++;
  }
  showing->has_more = reply.next[0] != '\0';
  json_object_set_new (showing->arguments, "after", json_string (reply.next));
  return true;
}

/* Takes @taken, the view's own arguments, which is NULL if some text in them was not UTF-8. */
static bool
show (Cli *cli, Viewer *viewer, const View *view, json_t *taken, GError **error)
{
  g_autoptr (json_t) arguments = taken;
  if (arguments == NULL)
    return cli_fail_usage (cli, error, "the text is not UTF-8");
  if (view->has_notes && !arguments_has (cli->arguments, "json"))
    json_object_set_new (arguments, "tokens", json_true ());

  g_auto (ViewMemo) memo = { 0 };
  Showing showing = { cli, view, viewer, arguments, &memo, .has_more = true };
  if (view->limit == 0)
    return show_page (&showing, error);
  uint64_t limit = view->limit;
  if (!arguments_get_number (cli->arguments, "limit", &limit, error))
    return cli_misused (cli);

  while (showing.has_more && showing.shown < limit && !cli->out->is_closed) {
    uint64_t page = showing.shown == 0 && view->has_notes ? FIRST_PAGE : VIEW_MAX_LIMIT;
    json_object_set_new (arguments, "limit",
                         json_integer ((json_int_t) MIN (page, limit - showing.shown)));
    if (!show_page (&showing, error) || !output_flush (cli->out, error))
      return false;
  }

  if (showing.shown == 0 && limit > 0 && view->if_empty != NULL && cli->out->is_terminal)
    cli_say (cli, "%s", view->if_empty);
  if (showing.shown == view->limit && !arguments_has (cli->arguments, "limit"))
    cli_say (cli, "These are the first %" G_GUINT64_FORMAT "%s.", limit,
             limit < VIEW_MAX_LIMIT ? "; --limit shows more" : "");
  return true;
}

static bool
load_and_show (Cli *cli, const View *view, json_t *taken, GError **error)
{
  g_autoptr (json_t) arguments = taken;
  g_autoptr (Viewer) viewer = cli_load_viewer (cli, error);
  if (viewer == NULL)
    return false;
  if (strcmp (view->name, "mentions") == 0 && viewer_get_account (viewer) == NULL)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND,
                       "there is no account to be mentioned; set one with 'roost account KEY'");
  return show (cli, viewer, view, g_steal_pointer (&arguments), error);
}

/* A screenful or two for a person, and all for a script. */
static uint64_t
usual_limit (const Cli *cli)
{
  return cli->out->is_terminal ? TERMINAL_LIMIT : UINT64_MAX;
}

static bool
show_notes (Cli *cli, const char *name, json_t *arguments, const char *if_empty, GError **error)
{
  View view = { name, view_print_note, usual_limit (cli), true, if_empty };
  return load_and_show (cli, &view, arguments, error);
}

static bool
run_feed (Cli *cli, GError **error)
{
  const char *hashtag = arguments_get (cli->arguments, "hashtag");
  const char *set = arguments_get (cli->arguments, "set");
  const char *author = arguments_get (cli->arguments, "author");
  bool bookmarks = arguments_has (cli->arguments, "bookmarks");
  int replies = arguments_has (cli->arguments, "replies");
  const char *empty = "There are no such notes in the store.";

  if ((hashtag != NULL) + (set != NULL) + (author != NULL) + bookmarks > 1)
    return cli_fail_usage (cli, error, "give one of --author, --hashtag, --set and --bookmarks");
  if (hashtag != NULL)
    return show_notes (cli, "hashtag", json_pack ("{ss}", "hashtag", hashtag), empty, error);
  if (bookmarks)
    return show_notes (cli, "bookmarks", json_object (), empty, error);
  if (set != NULL)
    return show_notes (cli, "feed", json_pack ("{ss sb}", "set", set, "replies", replies), empty,
                       error);
  if (author == NULL)
    return show_notes (cli, "feed", json_pack ("{sb}", "replies", replies),
                       "The feed is empty. 'roost account KEY' or 'roost follow KEY' says whose "
                       "notes you want, and roostd fetches them.",
                       error);

  Pubkey person;
  if (!reference_parse_pubkey (author, &person, error))
    return cli_misused (cli);
  return show_notes (cli, "notes", json_pack ("{ss sb}", "key", author, "replies", replies), empty,
                     error);
}

static bool
run_mentions (Cli *cli, GError **error)
{
  return show_notes (cli, "mentions", json_object (), "Nobody in the store mentions you.", error);
}

/* The shell has taken the quotes off `search "a phrase" word`. One operand alone is a whole query,
 * just as in a filter. */
static bool
run_search (Cli *cli, GError **error)
{
  g_autoptr (GString) words = g_string_new (NULL);
  for (const char *const *word = arguments_operands_from (cli->arguments, 0); *word != NULL;
       word++) {
    bool is_phrase = cli->arguments->operands->len > 1 && strchr (*word, ' ') != NULL &&
                     strchr (*word, '"') == NULL;
    int minus = **word == '-';
    if (is_phrase)
      g_string_append_printf (words, "%.*s\"%s\" ", minus, *word, *word + minus);
    else
      g_string_append_printf (words, "%s ", *word);
  }
  return show_notes (cli, "search", json_pack ("{ss}", "words", words->str), "No note matches.",
                     error);
}

static bool
run_people (Cli *cli, GError **error)
{
  g_autofree char *words = g_strjoinv (" ", (char **) arguments_operands_from (cli->arguments, 0));
  View view = { "people", view_print_person, MIN (usual_limit (cli), VIEW_MAX_LIMIT), false,
                "Nobody matches." };
  uint64_t limit = 0;
  if (arguments_get_number (cli->arguments, "limit", &limit, NULL) && limit > VIEW_MAX_LIMIT)
    return cli_fail_usage (cli, error, "--limit can be %d at most", VIEW_MAX_LIMIT);
  return load_and_show (cli, &view, json_pack ("{ss}", "words", words), error);
}

static bool
run_thread (Cli *cli, GError **error)
{
  static const View view = { "thread", view_print_thread_node, UINT64_MAX, true, NULL };
  return load_and_show (cli, &view, json_pack ("{ss}", "id", arguments_operand (cli->arguments, 0)),
                        error);
}

static bool
run_profile (Cli *cli, GError **error)
{
  static const View profile = { "profile", view_print_profile, 0, false, NULL };
  static const View notes = { "notes", view_print_note, PROFILE_NOTES, true, NULL };

  const char *key = arguments_operand (cli->arguments, 0);
  Pubkey person;
  if (key != NULL && !reference_parse_pubkey (key, &person, error))
    return cli_misused (cli);
  g_autoptr (Viewer) viewer = cli_load_viewer (cli, error);
  if (viewer == NULL)
    return false;
  if (key == NULL && viewer_get_account (viewer) == NULL)
    return cli_fail_usage (cli, error, "a KEY is needed, as there is no account");

  return show (cli, viewer, &profile, json_pack ("{ss*}", "key", key), error) &&
         (arguments_has (cli->arguments, "json") ||
          show (cli, viewer, &notes, json_pack ("{ss*}", "key", key), error));
}

static const Option note_options[] = {
  { "limit", 'l', "N", "Show N notes at most" },
  { "reveal", 0, NULL, "Show what is behind content warnings" },
  { "json", 0, NULL, "Print JSON, one object a line" },
  { 0 },
};

static const Option feed_options[] = {
  { "replies", 'r', NULL, "Show replies too" },
  { "author", 'a', "KEY", "This person's notes instead" },
  { "hashtag", 't', "TAG", "The notes with this hashtag instead" },
  { "set", 0, "NAME", "The notes of this follow set of yours instead" },
  { "bookmarks", 0, NULL, "Your bookmarks instead" },
  { 0 },
};

static const Option people_options[] = { { "limit", 'l', "N", "Show N people at most" }, { 0 } };

#define LIMIT_DETAILS "Without --limit a terminal gets the newest 20, and a pipe or file gets all."

const Command view_commands[] = {
  {
      .name = "feed",
      .summary = "Show the notes of those you follow, newest first",
      .details = "With no account and nobody followed, it shows everyone's.\n" LIMIT_DETAILS,
      .options = { feed_options, note_options },
      .run = run_feed,
  },
  {
      .name = "mentions",
      .summary = "Show the notes that mention you",
      .details = LIMIT_DETAILS,
      .options = { note_options },
      .run = run_mentions,
  },
  {
      .name = "thread",
      .operands = "ID",
      .summary = "Show the whole conversation around a note",
      .details = "An ID is hex, a note, an nevent, an naddr or a nostr: URI.",
      .min_operands = 1,
      .max_operands = 1,
      .options = { note_options },
      .run = run_thread,
  },
  {
      .name = "profile",
      .operands = "[KEY]",
      .summary = "Show a person, or yourself, and their latest notes",
      .details = KEY_DETAILS "\nWith --json, only the profile.",
      .max_operands = 1,
      .options = { note_options },
      .run = run_profile,
  },
  {
      .name = "search",
      .operands = "WORDS...",
      .summary = "Find notes, comments and articles",
      .details = "Words match inside other words too, whatever their case and accents. There are\n"
                 "also \"phrases\", -exclusions and from:KEY.\n" LIMIT_DETAILS "\n\n"
                 "Example:\n"
                 "  roost search 'flat white' oat -decaf",
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .options = { note_options },
      .dashed_operands = true,
      .run = run_search,
  },
  {
      .name = "people",
      .operands = "WORDS...",
      .summary = "Find people by any part of their name",
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .options = { people_options, json_options },
      .run = run_people,
  },
  { 0 },
};
