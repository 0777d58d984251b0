/* kv: user state for scripts. */
#include "store/state/kv.h"

#include "daemon/cli/cli.h"
#include "daemon/cli/print/members.h"
#include "store/state/kv-request.h"

static json_t *
make_request (Cli *cli, GError **error)
{
  static const char *const operands[] = { "op", "namespace", "key", "value" };
  g_autoptr (json_t) request = json_object ();
  bool is_utf8 = true;
  for (unsigned i = 0; i < MIN (cli->arguments->operands->len, G_N_ELEMENTS (operands)); i++)
    is_utf8 &= json_object_set_new (request, operands[i],
                                    json_string (arguments_operand (cli->arguments, i))) == 0;
  const char *path = arguments_get (cli->arguments, "path");
  if (path != NULL)
    is_utf8 &= json_object_set_new (request, "path", json_string (path)) == 0;
  if (!is_utf8) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the text is not UTF-8");
    return NULL;
  }

  uint64_t ttl = 0;
  if (!arguments_get_number (cli->arguments, "ttl", &ttl, error))
    return NULL;
  if (arguments_has (cli->arguments, "ttl"))
    json_object_set_new (request, "ttl", json_integer ((json_int_t) ttl));
  if (json_object_get (request, "value") != NULL)
    json_object_set_new (request, "typed", json_true ());
  return g_steal_pointer (&request);
}

/* A script gets a string exactly as it was stored. */
static void
print_value (Output *out, const json_t *value)
{
  Text text = json_string_text (value);
  if (!json_is_string (value)) {
    output_json (out, value);
    return;
  }
  if (!out->is_terminal)
    g_string_append_len (out->buffer, text.data, (gssize) text.length);
  for (const char *end = text.data + text.length; out->is_terminal && text.data < end;) {
    const char *newline = memchr (text.data, '\n', end - text.data);
    output_text (out, STYLE_PLAIN,
                 (Text){ text.data, (newline != NULL ? newline : end) - text.data });
    if (newline == NULL)
      break;
    output_end_line (out);
    text.data = newline + 1;
  }
  output_end_line (out);
}

static bool
run_list (Cli *cli, State *state, json_t *request, GError **error)
{
  for (bool more = true; more && !cli->out->is_closed;) {
    g_autoptr (json_t) page = kv_run (state, request, error);
    if (page == NULL)
      return false;
    const json_t *entries = json_object_get (page, "entries");
    const json_t *items = entries != NULL ? entries : json_object_get (page, "namespaces");

    for (size_t i = 0; i < json_array_size (items); i++) {
      json_t *item = json_array_get (items, i);
      json_t *name = entries != NULL ? json_object_get (item, "key") : item;
      if (arguments_has (cli->arguments, "json"))
        output_json (cli->out, item);
      else
        print_value (cli->out, name);
      json_object_set (request, "after", name);
    }
    more = member_is_true (page, "more");
    if (!output_flush (cli->out, error))
      return false;
  }
  return true;
}

static bool
run_kv (Cli *cli, GError **error)
{
  g_autoptr (json_t) request = make_request (cli, error);
  if (request == NULL || !kv_request_parse (request, &(KvRequest){ 0 }, error))
    return cli_misused (cli);
  State *state = cli_get_state (cli, error);
  if (state == NULL)
    return false;
  const char *operation = member_string (request, "op");
  if (strcmp (operation, "list") == 0)
    return run_list (cli, state, request, error);

  g_autoptr (json_t) result = kv_run (state, request, error);
  if (result == NULL)
    return false;
  const json_t *value =
      json_object_get (result, strcmp (operation, "push") == 0 ? "length" : "value");
  bool missed = json_is_false (json_object_get (result, "found"));
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, result);
  else if (value != NULL && !missed)
    print_value (cli->out, value);

  /* What is to be deleted and is not there is as it should be. */
  return !missed || strcmp (operation, "del") == 0 ||
         roost_fail (error, ROOST_ERROR_NOT_FOUND, "there is no such value");
}

static const Option kv_options[] = {
  { "ttl", 0, "SECONDS", "Have the key expire after this long" },
  { "path", 0, "A.B", "Work on this part of a JSON value" },
  { 0 },
};

const Command kv_commands[] = {
  {
      .name = "kv",
      .operands = "get|set|del|list|incr|push|pull [NAMESPACE [KEY [VALUE]]]",
      .summary = "Keep strings, counters, lists and JSON for your scripts",
      .details = "  get NS KEY           Print the value; exit 1 if there is none\n"
                 "  set NS KEY VALUE     Store it\n"
                 "  del NS KEY           Remove it\n"
                 "  list [NS [PREFIX]]   Print the namespaces, or the keys in one\n"
                 "  incr NS KEY [N]      Add N, or 1, and print the sum\n"
                 "  push NS KEY VALUE    Append to a list, and print its length\n"
                 "  pull NS KEY [VALUE]  Take VALUE, or the first item, out of a list and print it",
      .min_operands = 1,
      .max_operands = 4,
      .options = { kv_options, json_options },
      .dashed_operands = true,
      .run = run_kv,
  },
  { 0 },
};
