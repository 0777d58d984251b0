/* follow-lists: the account's earlier follow lists. */
#include "store/upkeep/follow-lists.h"

#include "daemon/cli/cli.h"
#include "store/event/event-json.h"
#include "store/event/tags.h"
#include "store/state/lists.h"

static void
print_list (Cli *cli, const Event *list)
{
  if (arguments_has (cli->arguments, "json")) {
    cli->out->is_json = true;
    event_append_json (list, cli->out->buffer);
    output_end_line (cli->out);
    return;
  }

  unsigned follows = 0;
  Tag tag;
  for (TagIter tags = event_tags (list); tag_iter_find (&tags, "p", &tag);)
    follows += tag_value_bytes32 (tag.value) != NULL;
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (list->created_at);
  g_autofree char *date = g_date_time_format (time, "%F %T");
  output_line (cli->out, "%s  %5u follows  %s", date, follows, bytes32_to_hex (&list->id).text);
}

static bool
run_follow_lists (Cli *cli, GError **error)
{
  State *state = cli_get_state (cli, error);
  Pubkey account;
  bool has_account;
  if (state == NULL || !state_get_account (state, &account, &has_account, error))
    return false;
  if (!has_account)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND,
                       "there is no account; `roost account KEY` sets one");

  g_autoptr (Snapshot) snapshot = cli_snapshot (cli, error);
  g_autoptr (GPtrArray) lists =
      snapshot ? follow_lists_get (state, snapshot, &account, error) : NULL;
  for (size_t i = 0; lists != NULL && i < lists->len; i++)
    print_list (cli, lists->pdata[i]);
  return lists != NULL;
}

const Command follow_list_commands[] = {
  {
      .name = "follow-lists",
      .summary = "Show the account's last 20 follow lists, newest first",
      .details =
          "Roost keeps them in case a client overwrites one by accident. To follow, on this\n"
          "machine, everyone on the list before the current one:\n"
          "  roost follow-lists --json | sed -n 2p |\n"
          "    jq -r '.tags[] | select(.[0] == \"p\")[1]' | xargs roost follow",
      .options = { json_options },
      .run = run_follow_lists,
  },
  { 0 },
};
