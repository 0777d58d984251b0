/* follow, mute and bookmark, and their opposites: the lists that are kept in user state. A running
 * daemon watches that, so they need not talk to it. */
#include "store/state/lists.h"
#include "daemon/cli/cli.h"
#include "store/text/pointer.h"
#include "store/views/profile.h"

typedef struct {
  StateList list;
  char *item; /* as the list keeps it */
} Entry;

/* Turns one operand into an entry. */
typedef bool (*ReadEntryFunc) (const char *text, Entry *out, GError **error);

static void
entry_clear (void *entry)
{
  g_free (((Entry *) entry)->item);
}

static Entry
entry_of_key (StateList list, const Bytes32 *key)
{
  return (Entry){ list, g_strdup (bytes32_to_hex (key).text) };
}

static bool
read_follow (const char *text, Entry *out, GError **error)
{
  Pubkey person;
  if (!reference_parse_pubkey (text, &person, error))
    return false;
  *out = entry_of_key (STATE_LIST_FOLLOWS, &person);
  return true;
}

static bool
read_mute (const char *text, Entry *out, GError **error)
{
  if (text[0] == '#') {
    *out = (Entry){ STATE_LIST_MUTED_HASHTAGS, g_strdup (text) };
    return true;
  }
  g_autoptr (Reference) reference = reference_parse (text, REFERENCE_PROFILE, NULL);
  if (reference == NULL && reference_is_code (text_of (text)))
    return read_follow (text, out, error);
  if (reference == NULL || reference->type == REFERENCE_ADDRESS)
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "expected a KEY, a note, an nevent or a '#hashtag'; words need --word");
  *out = reference->type == REFERENCE_EVENT
             ? entry_of_key (STATE_LIST_MUTED_THREADS, &reference->id)
             : entry_of_key (STATE_LIST_MUTED_PEOPLE, &reference->pubkey);
  return true;
}

static bool
read_word (const char *text, Entry *out, G_GNUC_UNUSED GError **error)
{
  *out = (Entry){ STATE_LIST_MUTED_WORDS, g_strdup (text) };
  return true;
}

static bool
read_bookmark (const char *text, Entry *out, GError **error)
{
  g_autoptr (Reference) reference = reference_parse (text, REFERENCE_EVENT, NULL);
  if (reference != NULL && reference->type == REFERENCE_ADDRESS) {
    GString *address = g_string_new (NULL);
    address_append (&(Address){ reference->kind, reference->pubkey, reference->identifier },
                    address);
    *out = (Entry){ STATE_LIST_BOOKMARKS, g_string_free (address, false) };
    return true;
  }
  EventId id;
  if (!reference_parse_id (text, &id, error))
    return false;
  *out = entry_of_key (STATE_LIST_BOOKMARKS, &id);
  return true;
}

static GArray *
read_entries (Cli *cli, ReadEntryFunc read, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (false, false, sizeof (Entry));
  g_array_set_clear_func (entries, entry_clear);
  for (unsigned i = 0; i < cli->arguments->operands->len; i++) {
    Entry entry;
    if (!read (arguments_operand (cli->arguments, i), &entry, error)) {
      if (cli->arguments->operands->len > 1)
        g_prefix_error (error, "argument %u: ", i + 1);
      cli_misused (cli);
      return NULL;
    }
    g_array_append_val (entries, entry);
  }
  return g_steal_pointer (&entries);
}

/* One commit for each list, however many entries there are. */
static bool
store_entries (Cli *cli, const GArray *entries, bool present, size_t *changed, GError **error)
{
  State *state = cli_get_state (cli, error);
  if (state == NULL)
    return false;
  for (StateList list = STATE_LIST_FOLLOWS; list <= STATE_LIST_BOOKMARKS; list++) {
    g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (0, NULL, true);
    for (unsigned i = 0; i < entries->len; i++)
      if (g_array_index (entries, Entry, i).list == list)
        g_ptr_array_add (items, g_array_index (entries, Entry, i).item);

    size_t count = 0;
    GError *cause = NULL;
    if (items->len > 0 &&
        !state_list_change (state, list, (const char **) items->pdata, present, &count, &cause))
      return cli_pass_error (cli, cause, error);
    *changed += count;
  }
  return true;
}

/* Roost holds no secret key, so it cannot take anyone off the lists that the account published. */
static bool
check_removal (Cli *cli, const GArray *entries, GError **error)
{
  g_autoptr (Viewer) viewer = cli_load_viewer (cli, error);
  if (viewer == NULL)
    return false;
  for (unsigned i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index (entries, Entry, i);
    Pubkey person;
    if (!bytes32_from_hex (entry->item, strlen (entry->item), &person))
      continue;
    g_autofree char *npub = reference_encode_npub (&person);
    if (entry->list == STATE_LIST_FOLLOWS && viewer_follows (viewer, &person))
      return roost_fail (error, ROOST_ERROR_DENIED,
                         "%s is still followed, by your account's follow list or the setting "
                         "'follow'; 'roost mute' hides them here",
                         npub);
    if (entry->list == STATE_LIST_MUTED_PEOPLE && viewer_mutes_person (viewer, &person))
      return roost_fail (error, ROOST_ERROR_DENIED,
                         "%s is still muted by your account's mute list, which Roost cannot change",
                         npub);
  }
  return true;
}

static bool
change (Cli *cli, ReadEntryFunc read, bool present, GError **error)
{
  g_autoptr (GArray) entries = read_entries (cli, read, error);
  size_t changed = 0;
  if (entries == NULL || !store_entries (cli, entries, present, &changed, error) ||
      (!present && !check_removal (cli, entries, error)))
    return false;
  cli_say (cli, "%zu %s, %zu unchanged", changed, present ? "added" : "removed",
           entries->len - changed);
  return true;
}

/* Takes @row, which is for --json. @label may be NULL. */
static void
print_row (Cli *cli, const char *code, const char *label, json_t *row)
{
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, row);
  else
    output_line (cli->out, "%s%s%s", code, label != NULL ? "  " : "", label != NULL ? label : "");
  json_decref (row);
}

static bool
print_people (Cli *cli, const Pubkey *people, size_t count, GError **error)
{
  g_autoptr (Snapshot) snapshot = cli_snapshot (cli, error);
  for (size_t i = 0; snapshot != NULL && i < count; i++) {
    g_autoptr (Profile) profile = profile_load (snapshot, &people[i], error);
    if (profile == NULL)
      return false;
    g_autofree char *npub = reference_encode_npub (&people[i]);
    print_row (cli, npub, profile->known ? profile->label : NULL,
               json_pack ("{ss ss ss}", "pubkey", bytes32_to_hex (&people[i]).text, "npub", npub,
                          "label", profile->label));
  }
  return snapshot != NULL;
}

static bool
print_muted (Cli *cli, State *state, StateList list, const char *member, GError **error)
{
  g_autoptr (GPtrArray) items = state_list_get (state, list, error);
  for (unsigned i = 0; items != NULL && i < items->len; i++) {
    const char *item = items->pdata[i];
    EventId id;
    g_autofree char *shown =
        list == STATE_LIST_MUTED_THREADS && bytes32_from_hex (item, strlen (item), &id)
            ? reference_encode_note (&id)
            : g_strdup_printf (list == STATE_LIST_MUTED_HASHTAGS ? "#%s" : "\"%s\"", item);
    print_row (cli, shown, NULL, json_pack ("{ss}", member, item));
  }
  return items != NULL;
}

static bool
run_follow (Cli *cli, GError **error)
{
  if (cli->arguments->operands->len > 0)
    return change (cli, read_follow, true, error);
  g_autoptr (Viewer) viewer = cli_load_viewer (cli, error);
  const KeySet *follows = viewer != NULL ? viewer_get_follows (viewer) : NULL;
  return follows != NULL && print_people (cli, follows->items, follows->count, error);
}

static bool
run_unfollow (Cli *cli, GError **error)
{
  return change (cli, read_follow, false, error);
}

static ReadEntryFunc
mute_reader (const Cli *cli)
{
  return arguments_has (cli->arguments, "word") ? read_word : read_mute;
}

static bool
run_mute (Cli *cli, GError **error)
{
  if (cli->arguments->operands->len > 0)
    return change (cli, mute_reader (cli), true, error);
  State *state = cli_get_state (cli, error);
  g_autoptr (GArray) people =
      state != NULL ? state_list_get_keys (state, STATE_LIST_MUTED_PEOPLE, error) : NULL;
  return people != NULL && print_people (cli, (const Pubkey *) people->data, people->len, error) &&
         print_muted (cli, state, STATE_LIST_MUTED_THREADS, "thread", error) &&
         print_muted (cli, state, STATE_LIST_MUTED_HASHTAGS, "hashtag", error) &&
         print_muted (cli, state, STATE_LIST_MUTED_WORDS, "word", error);
}

static bool
run_unmute (Cli *cli, GError **error)
{
  return change (cli, mute_reader (cli), false, error);
}

static bool
run_bookmark (Cli *cli, GError **error)
{
  return change (cli, read_bookmark, !arguments_has (cli->arguments, "remove"), error);
}

static const Option mute_options[] = {
  { "word", 'w', NULL, "The arguments are words or phrases" },
  { 0 },
};

static const Option bookmark_options[] = { { "remove", 0, NULL, "Remove the bookmarks" }, { 0 } };

#define MUTE_DETAILS                                                                               \
  "WHAT is a person's KEY, a '#hashtag', or the note or nevent that began a thread."

const Command list_commands[] = {
  {
      .name = "follow",
      .operands = "[KEY]...",
      .summary = "Follow people on this machine, or list all whom you follow",
      .details = KEY_DETAILS " Nothing is published.",
      .max_operands = ANY_NUMBER,
      .options = { json_options },
      .run = run_follow,
  },
  {
      .name = "unfollow",
      .operands = "KEY...",
      .summary = "Undo 'roost follow'",
      .details = KEY_DETAILS,
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .run = run_unfollow,
  },
  {
      .name = "mute",
      .operands = "[WHAT]...",
      .summary = "Hide people, threads, hashtags or words, or list these mutes",
      .details = MUTE_DETAILS "\nThe public part of your account's mute list applies as well.",
      .max_operands = ANY_NUMBER,
      .options = { mute_options, json_options },
      .run = run_mute,
  },
  {
      .name = "unmute",
      .operands = "WHAT...",
      .summary = "Undo 'roost mute'",
      .details = MUTE_DETAILS,
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .options = { mute_options },
      .run = run_unmute,
  },
  {
      .name = "bookmark",
      .operands = "ID...",
      .summary = "Bookmark notes on this machine",
      .details = "'roost feed --bookmarks' shows them.",
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .options = { bookmark_options },
      .run = run_bookmark,
  },
  { 0 },
};
