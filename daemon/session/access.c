#include "daemon/session/access.h"

#include "relay/net/url.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/system/unix-time.h"
#include "store/verify/entropy.h"
#include "store/verify/verify.h"
#include "store/views/note.h"

#define AUTH_WINDOW_SECONDS (10 * 60)
#define MAX_KEYS 64

void
access_clear (Access *access)
{
  g_clear_pointer (&access->challenge, g_free);
  g_clear_pointer (&access->keys, g_array_unref);
}

const char *
access_make_challenge (Access *access)
{
  g_autoptr (GError) error = NULL;
  Bytes32 random;

  if (!entropy_fill (&random, sizeof random, &error))
    g_error ("%s", error->message);
  g_free (access->challenge);
  access->challenge = g_strdup (bytes32_to_hex (&random).text);
  return access->challenge;
}

static bool
has_key (const GArray *keys, const Pubkey *key)
{
  for (unsigned i = 0; keys != NULL && key != NULL && i < keys->len; i++)
    if (bytes32_equal (&g_array_index (keys, Pubkey, i), key))
      return true;
  return false;
}

/* The value of the first tag called @name, or an empty string. */
static char *
first_value (const Event *event, const char *name)
{
  Hex32 scratch;
  Text text = tag_value_text (event_tag_value (event, name), &scratch);

  return g_strndup (text.data, text.length);
}

/* Otherwise any relay that the user signs in to could pass our challenge on as its own. */
static bool
names_host (const char *relay, const char *host)
{
  g_autoptr (Url) named = url_parse (relay, URL_RELAY, NULL);

  if (named == NULL)
    return false;

  g_autofree char *text = g_strconcat (named->secure ? "wss://" : "ws://", host, NULL);
  g_autoptr (Url) ours = url_parse (text, URL_RELAY, NULL);
  return ours != NULL && g_str_equal (named->authority, ours->authority);
}

bool
access_authenticate (Access *access, const Event *event, const char *host, GError **error)
{
  g_autofree char *challenge = first_value (event, "challenge");
  g_autofree char *relay = first_value (event, "relay");
  int64_t now = unix_time_now ();

  if (event->kind != KIND_AUTH)
    return roost_fail (error, ROOST_ERROR_INVALID, "an AUTH event has kind %d", KIND_AUTH);
  if (g_strcmp0 (challenge, access->challenge) != 0)
    return roost_fail (error, ROOST_ERROR_INVALID, "that is not this connection's challenge");
  if (event->created_at < now - AUTH_WINDOW_SECONDS ||
      event->created_at > now + AUTH_WINDOW_SECONDS)
    return roost_fail (error, ROOST_ERROR_INVALID, "created_at is too far from now");
  if (host != NULL && !names_host (relay, host))
    return roost_fail (error, ROOST_ERROR_INVALID, "the relay tag names another relay");
  if (event_verify (event, error) == NULL)
    return false;

  if (has_key (access->keys, &event->pubkey))
    return true;
  if (access->keys == NULL)
    access->keys = g_array_new (false, false, sizeof (Pubkey));
  if (access->keys->len >= MAX_KEYS)
    return roost_fail (error, ROOST_ERROR_LIMIT, "more than %d keys on one connection", MAX_KEYS);
  g_array_append_val (access->keys, event->pubkey);
  return true;
}

static bool
is_private (uint16_t kind)
{
  return kind == KIND_DIRECT_MESSAGE || kind == KIND_GIFT_WRAP || kind == KIND_EPHEMERAL_GIFT_WRAP;
}

bool
access_may_read (const Event *event, void *data)
{
  const Access *access = data;
  Tag tag;

  if (access->is_owner || !is_private (event->kind) || has_key (access->keys, &event->pubkey))
    return true;
  for (TagIter tags = event_tags (event); tag_iter_find (&tags, "p", &tag);)
    if (has_key (access->keys, tag_value_bytes32 (tag.value)))
      return true;
  return false;
}

Privacy
access_judge_filters (const Access *access, const GPtrArray *filters)
{
  bool any_kind = false, private_kind = false, public_kind = false;

  if (access->is_owner)
    return PRIVACY_NONE;

  for (unsigned i = 0; i < filters->len; i++) {
    const KindSet *kinds = ((const Filter *) filters->pdata[i])->kinds;

    any_kind |= kinds == NULL;
    for (size_t k = 0; kinds != NULL && k < kinds->count; k++) {
      private_kind |= is_private (kinds->items[k]);
      public_kind |= !is_private (kinds->items[k]);
    }
  }

  if (private_kind)
    return any_kind || public_kind ? PRIVACY_NAMED : PRIVACY_ONLY;
  return any_kind ? PRIVACY_POSSIBLE : PRIVACY_NONE;
}

static bool
is_protected (const Event *event)
{
  Tag tag;
  return event_find_tag (event, "-", &tag);
}

static bool
embeds_protected (const Event *event)
{
  Text content = event_content (event);

  if (!note_is_repost (event) || memmem (content.data, content.length, "\"-\"", 3) == NULL)
    return false;

  g_autoptr (Event) embedded = event_parse (content, NULL);
  return embedded != NULL && is_protected (embedded);
}

static bool
is_allowed_writer (const Access *access, const GArray *writers, const Event *event)
{
  for (unsigned i = 0; access->keys != NULL && i < access->keys->len; i++)
    if (has_key (writers, &g_array_index (access->keys, Pubkey, i)))
      return true;
  return has_key (writers, &event->pubkey);
}

static Reason
refuse (Reason reason, const char **detail, const char *why)
{
  *detail = why;
  return reason;
}

Reason
access_check_write (const Access *access, const Settings *settings, const Event *event,
                    const char **detail)
{
  const GArray *writers = settings->allowed_writers;
  Reason sign_in = access->keys == NULL ? REASON_AUTH_REQUIRED : REASON_RESTRICTED;

  if (event->kind == KIND_AUTH)
    return refuse (REASON_INVALID, detail, "an event of kind 22242 belongs in an AUTH message");
  if (access->is_owner)
    return REASON_NONE;

  if (access_restricts_writes (access->is_exposed, settings) &&
      !is_allowed_writer (access, writers, event))
    return refuse (writers->len > 0 ? sign_in : REASON_RESTRICTED, detail,
                   "only the keys in this relay's allow-write setting may write");
  if (is_protected (event) && !has_key (access->keys, &event->pubkey))
    return refuse (sign_in, detail, "only its author may publish a protected event");
  if (embeds_protected (event))
    return refuse (REASON_BLOCKED, detail, "a repost must not embed a protected event");
  return REASON_NONE;
}

bool
access_restricts_writes (bool is_exposed, const Settings *settings)
{
  /* A host name on a loopback listener means that a proxy brings the world to it. */
  return is_exposed || settings->allowed_hosts->len > 0 || settings->allowed_writers->len > 0;
}
