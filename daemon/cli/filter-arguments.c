#include "daemon/cli/filter-arguments.h"

#include <stdio.h>
#include <time.h>

#include "daemon/cli/print/kind-names.h"
#include "daemon/cli/time-argument.h"
#include "store/event/address.h"
#include "store/event/json-string.h"
#include "store/event/plain.h"
#include "store/event/reference.h"
#include "store/filter/search-terms.h"
#include "store/stated-limits.h"

const Option filter_options[] = {
  { "author", 'a', "KEY", "By this person" },
  { "id", 'i', "ID", "With this id" },
  { "kind", 'k', "KIND", "Of this kind: a number, or a name such as note" },
  { "tag", 't', "X=VALUE", "With this one-letter tag" },
  { NULL, 'e', "ID", "Naming this event or address" },
  { NULL, 'p', "KEY", "Naming this person" },
  { NULL, 'd', "TEXT", "With this d tag" },
  { "since", 's', "TIME", "From this time on" },
  { "until", 'u', "TIME", "Up to this time" },
  { "limit", 'l', "N", "Only the newest N" },
  { "search", 0, "WORDS", "Holding these words" },
  { 0 },
};

/* Filters are put together as JSON, so that filter_from_json() is the one judge of them. */

static json_t *
get_list (json_t *filter, const char *field)
{
  if (json_object_get (filter, field) == NULL)
    json_object_set_new (filter, field, json_array ());
  return json_object_get (filter, field);
}

static json_t *
hex_json (const Bytes32 *value)
{
  return json_string (bytes32_to_hex (value).text);
}

/* What a tag holds for @reference. */
static json_t *
reference_json (const Reference *reference)
{
  if (reference->type != REFERENCE_ADDRESS)
    return hex_json (reference->type == REFERENCE_EVENT ? &reference->id : &reference->pubkey);
  g_autoptr (GString) text = g_string_new (NULL);
  address_append (&(Address){ reference->kind, reference->pubkey, reference->identifier }, text);
  return json_stringn (text->str, text->len);
}

static bool
add_id (Cli *cli, json_t *filter, const char *text, GError **error)
{
  json_t *ids = get_list (filter, "ids");
  g_autoptr (Reference) reference = reference_parse (text, REFERENCE_EVENT, NULL);
  if (reference == NULL || reference->type != REFERENCE_ADDRESS) {
    EventId id;
    if (!reference_parse_id (text, &id, error))
      return false;
    json_array_append_new (ids, hex_json (&id));
    return true;
  }

  if (arguments_has (cli->arguments, "stream"))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "to stream the versions of an naddr, give its parts with -k, -a and -d");
  g_autoptr (Snapshot) snapshot = cli_snapshot (cli, error);
  const Event *event;
  if (snapshot == NULL || !snapshot_find_address (snapshot, reference->kind, &reference->pubkey,
                                                  reference->identifier, &event, error))
    return false;
  if (event != NULL)
    json_array_append_new (ids, hex_json (&event->id));
  return true;
}

/* Adds a person or an event, as @type says, to @field. An address is asked for in `a` tags. */
static bool
add_reference (json_t *filter, const char *field, ReferenceType type, const char *text,
               GError **error)
{
  g_autoptr (Reference) reference = reference_parse (text, type, NULL);
  if (reference != NULL && reference->type == REFERENCE_ADDRESS) {
    json_array_append_new (get_list (filter, "#a"), reference_json (reference));
    return true;
  }

  Bytes32 value;
  if (!(type == REFERENCE_EVENT ? reference_parse_id : reference_parse_pubkey) (text, &value,
                                                                                error))
    return false;
  json_array_append_new (get_list (filter, field), hex_json (&value));
  return true;
}

/* Tags that name people and events take NIP-19 codes too; any other value is taken as it is. */
static bool
add_tag_value (json_t *filter, const char *field, Text text, GError **error)
{
  json_t *list = get_list (filter, field);
  if (field[1] == '\0' || strchr ("aepqAEP", field[1]) == NULL || !reference_is_code (text)) {
    json_array_append_new (list, json_stringn (text.data, text.length));
    return true;
  }
  g_autoptr (Reference) reference = reference_decode (text, error);
  if (reference != NULL)
    json_array_append_new (list, reference_json (reference));
  return reference != NULL;
}

static bool
add_tag (json_t *filter, const char *text, GError **error)
{
  if (!g_ascii_isalpha (text[0]) || text[1] != '=')
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "expected one letter, = and a value, as in t=nostr");
  return add_tag_value (filter, (char[]){ '#', text[0], '\0' }, text_of (text + 2), error);
}

static bool
add_kinds (json_t *filter, const char *text, GError **error)
{
  g_auto (GStrv) items = g_strsplit (text, ",", -1);
  size_t i = 0;
  for (uint16_t kind; items[i] != NULL && kind_name_parse (items[i], &kind); i++)
    json_array_append_new (get_list (filter, "kinds"), json_integer (kind));
  return (i > 0 && items[i] == NULL) ||
         roost_fail (error, ROOST_ERROR_INVALID,
                     "\"%s\" is no number from 0 to 65535, nor a name such as note or follow-list",
                     text);
}

static bool
set_time (json_t *filter, const char *field, DayEdge edge, const char *text, GError **error)
{
  int64_t seconds;
  if (!time_argument_parse (text, time (NULL), edge, &seconds, error))
    return false;
  json_object_set_new (filter, field, json_integer (seconds));
  return true;
}

static bool
add_flag (Cli *cli, json_t *filter, const GivenOption *flag, GError **error)
{
  if (!g_utf8_validate (flag->value, -1, NULL))
    return roost_fail (error, ROOST_ERROR_INVALID, "the value is not UTF-8");

  switch (flag->option->letter) {
  case 'a':
    return add_reference (filter, "authors", REFERENCE_PROFILE, flag->value, error);
  case 'i':
    return add_id (cli, filter, flag->value, error);
  case 'k':
    return add_kinds (filter, flag->value, error);
  case 't':
    return add_tag (filter, flag->value, error);
  case 'e':
    return add_reference (filter, "#e", REFERENCE_EVENT, flag->value, error);
  case 'p':
    return add_reference (filter, "#p", REFERENCE_PROFILE, flag->value, error);
  case 'd':
    return add_tag_value (filter, "#d", text_of (flag->value), error);
  case 's':
    return set_time (filter, "since", DAY_START, flag->value, error);
  case 'u':
    return set_time (filter, "until", DAY_END, flag->value, error);
  default:
    if (g_strcmp0 (flag->option->name, "search") == 0)
      json_object_set_new (filter, "search", json_string (flag->value));
    return true;
  }
}

static bool
add_flags (Cli *cli, json_t *filter, GError **error)
{
  for (unsigned i = 0; i < cli->arguments->options->len; i++) {
    const GivenOption *flag = &g_array_index (cli->arguments->options, GivenOption, i);
    bool is_ours = false;
    for (const Option *option = filter_options; option->summary != NULL; option++)
      is_ours |= option == flag->option;
    if (is_ours && !add_flag (cli, filter, flag, error)) {
      if (flag->option->name != NULL)
        g_prefix_error (error, "--%s: ", flag->option->name);
      else
        g_prefix_error (error, "-%c: ", flag->option->letter);
      return false;
    }
  }
  return true;
}

/* Copies one member of a filter that the user wrote, with its NIP-19 codes decoded. */
static bool
add_member (Cli *cli, json_t *filter, const char *field, json_t *member, GError **error)
{
  if (!json_is_array (member))
    return json_object_set (filter, field, member) == 0;

  json_t *list = get_list (filter, field);
  for (size_t i = 0; i < json_array_size (member); i++) {
    json_t *item = json_array_get (member, i);
    Text text = json_string_text (item);
    bool is_code = reference_is_code (text), added = true;
    Pubkey author;
    if (is_code && strcmp (field, "ids") == 0)
      added = add_id (cli, filter, text.data, error);
    else if (is_code && field[0] == '#')
      added = add_tag_value (filter, field, text, error);
    else if (!is_code || strcmp (field, "authors") != 0)
      json_array_append (list, item);
    else if ((added = reference_parse_pubkey (text.data, &author, error)))
      json_array_append_new (list, hex_json (&author));
    if (!added)
      return false;
  }
  return true;
}

static bool
add_filter (Cli *cli, GPtrArray *filters, json_t *written, GError **error)
{
  if (!json_is_object (written))
    return roost_fail (error, ROOST_ERROR_INVALID, "a filter must be a JSON object");
  if (filters->len == LIMIT_REQUEST_FILTERS)
    return roost_fail (error, ROOST_ERROR_LIMIT, "there are more than the limit of %d filters",
                       LIMIT_REQUEST_FILTERS);

  g_autoptr (json_t) object = json_object ();
  for (void *at = json_object_iter (written); at != NULL; at = json_object_iter_next (written, at))
    if (!add_member (cli, object, json_object_iter_key (at), json_object_iter_value (at), error))
      return false;
  if (!add_flags (cli, object, error))
    return false;

  Filter *filter = filter_from_json (object, error);
  if (filter == NULL)
    return false;
  g_ptr_array_add (filters, filter);
  if (json_object_get (object, "search") != NULL &&
      !search_terms_require_some (filter->search, error))
    return false;
  return arguments_get_number (cli->arguments, "limit", &filter->limit, error);
}

/* A filter, a list of them, or a whole REQ message, which is what `nak req` prints. */
static bool
add_json (Cli *cli, GPtrArray *filters, const char *text, GError **error)
{
  g_autoptr (json_t) value = json_parse (text_of (text), error);
  if (value == NULL) {
    g_prefix_error (error, "the filter is ");
    return false;
  }

  size_t first = g_strcmp0 (json_string_value (json_array_get (value, 0)), "REQ") == 0 ? 2 : 0;
  if (json_array_size (value) <= first)
    return add_filter (cli, filters, value, error);
  for (size_t i = first; i < json_array_size (value); i++)
    if (!add_filter (cli, filters, json_array_get (value, i), error))
      return false;
  return true;
}

static bool
add_operand (Cli *cli, GPtrArray *filters, const char *text, GError **error)
{
  char first = text[strspn (text, " \t\r\n")];
  if (first == '{' || first == '[')
    return add_json (cli, filters, text, error);
  if (!reference_is_code (text_of (text)))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "a filter is JSON such as '{\"kinds\":[1]}', or an npub, note, nevent or "
                       "naddr; hex goes after -a or -i");

  g_autoptr (Reference) reference = reference_decode (text_of (text), error);
  if (reference == NULL)
    return false;
  g_autoptr (json_t) written =
      json_pack ("{s:[s]}", reference->type == REFERENCE_PROFILE ? "authors" : "ids", text);
  return add_filter (cli, filters, written, error);
}

/* JSON ends where its value does, since jq spreads one over many lines; all else ends with the
 * line. */
static size_t
operand_length (const char *text)
{
  json_error_t end;
  g_autoptr (json_t) value = json_loads (text, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &end);
  return value != NULL ? (size_t) end.position : strcspn (text, "\n");
}

static bool
add_input (Cli *cli, GPtrArray *filters, GError **error)
{
  g_autofree char *input = g_malloc0 (LIMIT_MESSAGE_BYTES + 2);
  size_t length = fread (input, 1, LIMIT_MESSAGE_BYTES + 1, stdin);
  if (length > LIMIT_MESSAGE_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "the filters are longer than the limit of %d MiB",
                       LIMIT_MESSAGE_BYTES >> 20);
  if (!g_utf8_validate_len (input, length, NULL))
    return roost_fail (error, ROOST_ERROR_INVALID, "standard input is not UTF-8");

  unsigned before = filters->len;
  const char *rest =
      input + (g_str_has_prefix (input, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  while (*(rest += strspn (rest, " \t\r\n")) != '\0') {
    g_autofree char *text = g_strndup (rest, operand_length (rest));
    rest += strlen (text);
    if (!add_operand (cli, filters, g_strchomp (text), error))
      return false;
  }
  return (filters->len > before && !ferror (stdin)) ||
         roost_fail (error, ROOST_ERROR_INVALID, "no filter could be read from standard input");
}

GPtrArray *
filter_arguments_read (Cli *cli, GError **error)
{
  static const char *const everything[] = { "{}", NULL };
  const char *const *operands = arguments_operands_from (cli->arguments, 0);
  g_autoptr (GPtrArray) filters = filter_list_new ();

  for (const char *const *text = *operands != NULL ? operands : everything; *text != NULL; text++) {
    GError *cause = NULL;
    if (strcmp (*text, "-") == 0 ? add_input (cli, filters, &cause)
                                 : add_operand (cli, filters, *text, &cause))
      continue;
    cli_pass_error (cli, cause, error);
    return NULL;
  }
  return g_steal_pointer (&filters);
}
