#include "daemon/sync/asks.h"

#include "daemon/sync/alarm.h"
#include "daemon/sync/discovery.h"
#include "daemon/sync/why.h"
#include "relay/sync/context/fetch.h"
#include "store/event/json-string.h"
#include "store/stated-limits.h"
#include "store/views/note.h"

#define PATIENCE SECONDS (20)

enum {
  MAX_OPEN = 256,
  MAX_HINTS = 16,
};

struct Asks {
  Host *host;
  Puller *puller;
  GPtrArray *open;     /* Ask */
  int64_t feed_begins; /* the follows' notes have been asked for from here on; 0 until older were */
};

/* It lasts until it is answered, its fetch is done and no flush refers to it. */
typedef struct {
  Asks *owner;
  SyncReplyFunc reply; /* NULL once it is answered */
  void *data;
  GSource *alarm;
  GPtrArray *hints;
  Fetch *fetch;
  bool extends_feed;
  unsigned flushes;
  json_t *result; /* if it is known without fetching */
} Ask;

typedef bool (*StartFunc) (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error);

static void
ask_free (void *data)
{
  Ask *ask = data;
  alarm_free (ask->alarm);
  fetch_free (ask->fetch);
  g_ptr_array_unref (ask->hints);
  json_decref (ask->result);
  g_free (ask);
}

Asks *
asks_new (Host *host, Puller *puller)
{
  Asks *asks = g_new (Asks, 1);
  *asks = (Asks){ host, puller, g_ptr_array_new_with_free_func (ask_free), 0 };
  return asks;
}

void
asks_cancel (Asks *asks)
{
  g_autoptr (GError) error = NULL;
  roost_set_error (&error, ROOST_ERROR_IO, "roostd is stopping");
  for (unsigned i = 0; i < asks->open->len; i++) {
    Ask *ask = asks->open->pdata[i];
    if (ask->reply != NULL)
      ask->reply (NULL, error, ask->data);
    ask->reply = NULL;
  }
}

void
asks_free (Asks *asks)
{
  g_ptr_array_unref (asks->open);
  g_free (asks);
}

static void
on_alarm (void *data)
{
  Ask *ask = data;
  QuestOutcome outcome = fetch_get_outcome (ask->fetch);
  if (ask->result == NULL)
    ask->result = json_pack ("{si si si}", "events", (int) outcome.events, "asked",
                             (int) outcome.asked, "answered", (int) outcome.answered);
  if (ask->reply != NULL)
    ask->reply (ask->result, NULL, ask->data);
  ask->reply = NULL;

  if (!fetch_is_done (ask->fetch) || ask->flushes > 0)
    return;
  if (ask->extends_feed && outcome.answered > 0)
    ask->owner->feed_begins = MAX (fetch_get_reached (ask->fetch), 1);
  g_ptr_array_remove (ask->owner->open, ask);
}

static void
answer_if_done (Ask *ask)
{
  if (fetch_is_done (ask->fetch) && ask->flushes == 0)
    alarm_ring_within (ask->alarm, 0);
}

static void
on_flushed (const GError *error G_GNUC_UNUSED, void *data)
{
  Ask *ask = data;
  ask->flushes--;
  answer_if_done (ask);
}

/* Each relay's part is committed as it comes, so that a slow one delays only the answer. */
static void
on_progress (void *data)
{
  Ask *ask = data;
  if (ask->reply != NULL && (ask->flushes == 0 || fetch_is_done (ask->fetch)))
    ask->flushes += host_flush (ask->owner->host, true, on_flushed, ask);
  answer_if_done (ask);
}

static void
add_hint (Ask *ask, Text url)
{
  if (ask->hints->len < MAX_HINTS)
    url_list_add (ask->hints, url);
}

static bool
add_outbox (Ask *ask, Snapshot *snapshot, const Pubkey *key, GError **error)
{
  g_autoptr (Person) person = discovery_read_person (snapshot, key, error);
  for (unsigned i = 0; person != NULL && i < person->write->len; i++)
    add_hint (ask, text_of (person->write->pdata[i]));
  return person != NULL;
}

static bool
read_relays (Ask *ask, const json_t *arguments, GError **error)
{
  const json_t *relays = json_object_get (arguments, "relays");
  if (relays != NULL && !json_is_array (relays))
    return roost_fail (error, ROOST_ERROR_INVALID, "\"relays\" must be a list of URLs");
  for (size_t i = 0; i < json_array_size (relays); i++)
    add_hint (ask, json_string_text (json_array_get (relays, i)));
  return true;
}

/* Its relay hints, and the stored relay list of its person, are taken along. */
static Reference *
read_reference (Ask *ask, Snapshot *snapshot, const json_t *value, const char *name,
                ReferenceType type, GError **error)
{
  if (!json_is_string (value)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "\"%s\" must be a string", name);
    return NULL;
  }
  g_autoptr (Reference) reference = reference_parse (json_string_value (value), type, error);
  if (reference == NULL) {
    g_prefix_error (error, "\"%s\": ", name);
    return NULL;
  }
  if ((reference->type == REFERENCE_PROFILE) != (type == REFERENCE_PROFILE)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "\"%s\" must name %s", name,
                     type == REFERENCE_PROFILE ? "a person" : "an event");
    return NULL;
  }

  for (char **url = reference->relays; url != NULL && *url != NULL; url++)
    add_hint (ask, text_of (*url));
  if (reference->has_pubkey && !add_outbox (ask, snapshot, &reference->pubkey, error))
    return NULL;
  return g_steal_pointer (&reference);
}

static Reference *
read_argument (Ask *ask, Snapshot *snapshot, const json_t *arguments, const char *name,
               ReferenceType type, GError **error)
{
  return read_reference (ask, snapshot, json_object_get (arguments, name), name, type, error);
}

static bool
start_event (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error)
{
  const json_t *text = json_object_get (arguments, "address");
  Address address;
  if (address_parse (json_string_text (text), &address)) {
    Pointer pointer = pointer_to_address (&address);
    if (!add_outbox (ask, snapshot, &address.pubkey, error))
      return false;
    fetch_event (ask->fetch, &pointer);
    return true;
  }

  g_autoptr (Reference) reference = read_argument (
      ask, snapshot, arguments, text != NULL ? "address" : "id", REFERENCE_EVENT, error);
  if (reference == NULL)
    return false;
  Pointer pointer = pointer_from_reference (reference);
  fetch_event (ask->fetch, &pointer);
  return true;
}

static bool
start_thread (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error)
{
  g_autoptr (Reference) reference =
      read_argument (ask, snapshot, arguments, "id", REFERENCE_EVENT, error);
  if (reference == NULL)
    return false;

  Pointer pointer = pointer_from_reference (reference);
  const Event *held = NULL;
  if (!note_find (snapshot, &pointer, &held, error) ||
      (held != NULL && !add_outbox (ask, snapshot, &held->pubkey, error)))
    return false;
  fetch_thread (ask->fetch, &pointer, held);
  return true;
}

static bool
start_profile (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error)
{
  g_autoptr (Reference) reference =
      read_argument (ask, snapshot, arguments, "pubkey", REFERENCE_PROFILE, error);
  if (reference != NULL)
    fetch_profile (ask->fetch, &reference->pubkey);
  return reference != NULL;
}

static bool
start_older_by (Ask *ask, Snapshot *snapshot, const json_t *authors, int64_t until, GError **error)
{
  if (!json_is_array (authors))
    return roost_fail (error, ROOST_ERROR_INVALID, "\"authors\" must be a list of keys");
  if (json_array_size (authors) > LIMIT_FILTER_VALUES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "\"authors\" has more than %d keys",
                       LIMIT_FILTER_VALUES);

  g_autofree Pubkey *keys = g_new (Pubkey, json_array_size (authors));
  for (size_t i = 0; i < json_array_size (authors); i++) {
    g_autoptr (Reference) author = read_reference (ask, snapshot, json_array_get (authors, i),
                                                   "authors", REFERENCE_PROFILE, error);
    if (author == NULL)
      return false;
    keys[i] = author->pubkey;
  }
  g_autoptr (KeySet) set = key_set_new (keys, json_array_size (authors));
  fetch_older (ask->fetch, until, set);
  return true;
}

static bool
start_older (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error)
{
  const json_t *authors = json_object_get (arguments, "authors");
  const json_t *hashtag = json_object_get (arguments, "hashtag");
  const json_t *time = json_object_get (arguments, "until");
  if (!json_is_integer (time) || json_integer_value (time) < 0)
    return roost_fail (error, ROOST_ERROR_INVALID, "\"until\" must be a Unix time");
  int64_t now = snapshot_get_time (snapshot);
  int64_t until = MIN (json_integer_value (time), now);

  if (authors != NULL)
    return start_older_by (ask, snapshot, authors, until, error);
  if (hashtag != NULL) {
    if (json_string_length (hashtag) == 0)
      return roost_fail (error, ROOST_ERROR_INVALID, "\"hashtag\" must be a word");
    g_autofree char *lower = g_utf8_strdown (json_string_value (hashtag), -1);
    fetch_hashtag (ask->fetch, until, lower);
    return true;
  }

  /* The oldest note on show may be a lone parent from years ago: leave no hole above it. */
  Asks *asks = ask->owner;
  int64_t floor = reach_floor (puller_get_wishes (asks->puller)->reach, now);
  int64_t begins = asks->feed_begins != 0 ? MIN (asks->feed_begins, floor) : floor;
  ask->extends_feed = true;
  fetch_older (ask->fetch, MAX (begins - 1, 0), NULL);
  return true;
}

static bool
start_why (Ask *ask, Snapshot *snapshot, const json_t *arguments, GError **error)
{
  g_autoptr (Reference) reference =
      read_argument (ask, snapshot, arguments, "pubkey", REFERENCE_PROFILE, error);
  if (reference != NULL)
    ask->result = why_from_puller (ask->owner->puller, snapshot, &reference->pubkey, error);
  return ask->result != NULL;
}

static const struct {
  const char *name;
  StartFunc start;
} commands[] = {
  { "fetch-event", start_event },
  { "fetch-thread", start_thread },
  { "fetch-profile", start_profile },
  { "fetch-older", start_older },
  { "why", start_why },
};

static StartFunc
find_command (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      return commands[i].start;
  return NULL;
}

const char *
asks_command_name (size_t index)
{
  return index < G_N_ELEMENTS (commands) ? commands[index].name : NULL;
}

bool
asks_run (Asks *asks, const char *command, const json_t *arguments, SyncReplyFunc reply, void *data,
          GError **error)
{
  StartFunc start = find_command (command);
  g_return_val_if_fail (start != NULL, false);
  if (asks->open->len >= MAX_OPEN)
    return roost_fail (error, ROOST_ERROR_LIMIT, "%d fetches are under way already", MAX_OPEN);

  Ask *ask = g_new (Ask, 1);
  *ask = (Ask){ .owner = asks,
                .reply = reply,
                .data = data,
                .alarm = alarm_new (G_PRIORITY_DEFAULT, on_alarm, ask),
                .hints = url_list_new () };
  ask->fetch = fetch_new (asks->puller, ask->hints, on_progress, ask);

  g_autoptr (Snapshot) snapshot = store_snapshot (asks->host->store, error);
  if (snapshot == NULL || !read_relays (ask, arguments, error) ||
      !start (ask, snapshot, arguments, error)) {
    ask_free (ask);
    return false;
  }
  g_ptr_array_add (asks->open, ask);
  alarm_ring_within (ask->alarm, fetch_is_done (ask->fetch) ? 0 : PATIENCE);
  return true;
}
