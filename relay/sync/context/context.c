#include "relay/sync/context/context.h"

#include "relay/sync/context/lookups.h"
#include "relay/sync/context/responses.h"
#include "relay/sync/context/sources.h"
#include "store/event/kinds.h"
#include "store/views/note.h"

enum {
  MAX_DEPTH = 2,     /* a reposted note's quote is still shown, and that one's quote is not */
  MAX_POINTERS = 12, /* of one event */
  MAX_READ_THROUGH = 1000,
};

struct Context {
  Puller *puller;
  Lookups *background, *urgent;
  Responses *responses;
  ContextProgressFunc progress;
  void *data;
};

typedef struct {
  Context *context;
  const Event *event;
  bool trusted;
  unsigned depth, pointers;
} Examination;

static bool
is_followed (const Context *context, const Pubkey *person)
{
  return wishes_find_person (puller_get_wishes (context->puller), person) != NULL;
}

static void
want_profile (Context *context, const Pubkey *person)
{
  Pointer pointer = pointer_to_person (person);
  if (is_followed (context, person) || !lookups_would_add (context->background, &pointer))
    return;
  GPtrArray *sources = url_list_new ();
  sources_add_for (sources, context->puller, &pointer);
  lookups_add (context->background, &pointer, sources, MAX_DEPTH);
}

static bool
on_pointer (NoteRole role, const Pointer *pointer, void *data)
{
  Examination *examination = data;
  Context *context = examination->context;

  if (role != NOTE_ROLE_MENTION && examination->depth < MAX_DEPTH &&
      lookups_would_add (context->background, pointer)) {
    GPtrArray *sources = url_list_new ();
    if (examination->trusted)
      sources_add_hint (sources, context->puller, pointer->relay);
    sources_add_outbox (sources, context->puller, &examination->event->pubkey, 2);
    sources_add_for (sources, context->puller, pointer);
    lookups_add (context->background, pointer, sources, examination->depth + 1);
  } else if (role == NOTE_ROLE_MENTION || (pointer->has_author && examination->depth == 0)) {
    want_profile (context, &pointer->author);
  }
  return ++examination->pointers < MAX_POINTERS;
}

static bool
is_shown_in_full (uint16_t kind)
{
  return kind == KIND_NOTE || kind == KIND_COMMENT || kind == KIND_ARTICLE || kind == KIND_REPOST ||
         kind == KIND_GENERIC_REPOST;
}

static void
examine (const Event *event, unsigned depth, void *data)
{
  Context *context = data;
  if (event->kind == KIND_PROFILE)
    return;
  want_profile (context, &event->pubkey);
  if (is_shown_in_full (event->kind))
    note_foreach_pointer (
        event, on_pointer,
        &(Examination){ context, event, is_followed (context, &event->pubkey), depth, 0 });
}

static bool
mentions (const Event *event, const Person *account)
{
  Tag tag;
  for (TagIter tags = event_tags (event); account != NULL && tag_iter_next (&tags, &tag);)
    if (g_ascii_tolower (tag_letter (&tag)) == 'p' && tag.value.packed &&
        bytes32_equal (tag_value_bytes32 (tag.value), &account->key))
      return true;
  return false;
}

void
context_examine (Context *context, const Event *event)
{
  const Wishes *wishes = puller_get_wishes (context->puller);
  SyncIo *io = puller_get_scope (context->puller)->io;
  if ((!is_shown_in_full (event->kind) && event->kind != KIND_REACTION) ||
      event->created_at < reach_floor (wishes->reach, io->unix_time (io)))
    return;

  if (is_followed (context, &event->pubkey))
    examine (event, 0, context);
  else if (mentions (event, wishes->account))
    examine (event, 1, context);
}

static void
on_background_progress (void *data)
{
  Context *context = data;
  context->progress (false, context->data);
}

static void
on_urgent_progress (void *data)
{
  Context *context = data;
  context->progress (true, context->data);
}

static void
on_response (const Event *event, void *data)
{
  if (event->kind == KIND_NOTE || event->kind == KIND_COMMENT)
    want_profile (data, &event->pubkey);
}

static void
ignore_found (const Event *event G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
              void *data G_GNUC_UNUSED)
{
}

Context *
context_new (Puller *puller, ContextProgressFunc progress, void *data)
{
  static const LookupFuncs background_funcs = { examine, on_background_progress };
  static const LookupFuncs urgent_funcs = { ignore_found, on_urgent_progress };
  static const QuestFuncs response_funcs = { on_response, on_background_progress };

  Context *context = g_new (Context, 1);
  *context = (Context){ puller,
                        lookups_new (puller, false, &background_funcs, context),
                        lookups_new (puller, true, &urgent_funcs, context),
                        responses_new (puller, &response_funcs, context),
                        progress,
                        data };
  return context;
}

void
context_free (Context *context)
{
  lookups_free (context->background);
  lookups_free (context->urgent);
  responses_free (context->responses);
  g_free (context);
}

void
context_add_recent (Context *context, const Event *note, int64_t since)
{
  responses_add (context->responses, note, since);
}

static void
read_through (Context *context, Pointer pointer)
{
  if (!lookups_would_add (context->urgent, &pointer))
    return;
  GPtrArray *sources = url_list_new ();
  sources_add_for (sources, context->puller, &pointer);
  lookups_add (context->urgent, &pointer, sources, MAX_DEPTH);
}

static const TagCondition *
find_identifiers (const Filter *filter)
{
  for (size_t i = 0; i < filter->tag_count; i++)
    if (filter->tags[i].letter == 'd')
      return &filter->tags[i];
  return NULL;
}

static void
read_addresses_through (Context *context, const Filter *filter, uint16_t kind, size_t *budget)
{
  const TagCondition *identifiers = kind_is_addressable (kind) ? find_identifiers (filter) : NULL;
  size_t each = identifiers != NULL ? identifiers->count : kind_is_replaceable (kind);

  for (size_t i = 0; i<filter->authors->count * each && * budget> 0; i++, --*budget) {
    Hex32 scratch;
    Address address = { kind, filter->authors->items[i / each], text_of ("") };
    if (identifiers != NULL)
      address.identifier = tag_value_text (identifiers->values[i % each], &scratch);
    read_through (context, pointer_to_address (&address));
  }
}

void
context_read_through (Context *context, const Filter *filter)
{
  size_t budget = MAX_READ_THROUGH;
  if (filter->ids != NULL) {
    for (size_t i = 0; i < MIN (filter->ids->count, budget); i++)
      read_through (context, pointer_to_event (&filter->ids->items[i]));
  } else if (filter->authors != NULL && filter->kinds != NULL) {
    for (size_t i = 0; i < filter->kinds->count; i++)
      read_addresses_through (context, filter, filter->kinds->items[i], &budget);
  }
}

Millis
context_send (Context *context, bool urgent_only)
{
  lookups_send (context->urgent);
  if (urgent_only)
    return MILLIS_NEVER;
  Millis retry_at = lookups_send (context->background);
  responses_send (context->responses);
  return retry_at;
}

bool
context_is_crowded (const Context *context)
{
  return lookups_are_crowded (context->background);
}

bool
context_is_idle (const Context *context)
{
  return lookups_are_idle (context->background) && responses_are_idle (context->responses);
}
