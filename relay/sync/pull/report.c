#include "relay/sync/pull/report.h"

/* No event is older, so this is where unlimited history is taken to begin when measuring it. */
#define NOSTR_EPOCH 1600000000

static const char *
state_name (const Peer *peer)
{
  if (peer == NULL)
    return "idle";
  if (peer->forbidden != NULL)
    return "blocked";

  const LinkStatus *status = link_get_status (peer->link);
  if (status->state == LINK_OPEN)
    return !peer->caught_up ? "syncing" : peer->standing ? "live" : "idle";
  if (status->failures > 0)
    return "failed";
  return status->state == LINK_CONNECTING ? "connecting" : "idle";
}

static const char *
last_error (const Peer *peer)
{
  if (peer == NULL)
    return NULL;
  return peer->forbidden != NULL ? peer->forbidden : link_get_status (peer->link)->error;
}

static json_t *
role_names (Roles roles)
{
  static const char *const names[] = { "configured", "fallback", "indexer", "outbox", "inbox" };
  json_t *array = json_array ();
  for (size_t bit = 0; bit < G_N_ELEMENTS (names); bit++)
    if (roles & 1U << bit)
      json_array_append_new (array, json_string (names[bit]));
  return array;
}

typedef struct {
  const Scope *scope;
  int64_t unix_time;
  uint64_t first_seen;
  unsigned connections;
  double wanted_seconds, covered_seconds;
  GHashTable *reached; /* Pubkey */
} Totals;

/* Returns for how many people it is asked. */
static unsigned
add_subjects (Totals *totals, const Peer *peer)
{
  unsigned authors = 0;
  for (unsigned i = 0; i < peer->subjects->wanted->len; i++) {
    Subject *subject = peer->subjects->wanted->pdata[i];
    authors += subject->topic == TOPIC_NOTES;
    if (link_is_failing (peer->link) || pager_is_failing (subject) ||
        topic_is_lists (subject->topic))
      continue;
    if (subject->topic == TOPIC_NOTES)
      g_hash_table_add (totals->reached, &subject->key);

    Span range = subject_range (subject, totals->scope->reach, totals->unix_time);
    range.since = MAX (range.since, NOSTR_EPOCH);
    range.until = subject->horizon != 0 ? MIN (range.until, subject->horizon) : totals->unix_time;
    totals->wanted_seconds += (double) MAX (range.until - range.since + 1, 0);
    totals->covered_seconds +=
        (double) (spans_measure (&subject->covered, range) + spans_measure (&subject->gaps, range));
  }
  return authors;
}

static json_t *
describe_relay (Totals *totals, const Peer *peer)
{
  const LinkStatus *status = link_get_status (peer->link);
  SyncIo *io = totals->scope->io;
  json_t *retry_at = NULL;
  if (status->state == LINK_RESTING)
    retry_at = json_integer (totals->unix_time + (status->retry_at - io->now (io)) / SECONDS (1));
  totals->connections += status->state == LINK_OPEN;

  return json_pack (
      "{ss ss? ss so si sI sI sf sI sI sI sI so? ss? so?}", "url", peer->url, "name", status->name,
      "state", state_name (peer), "roles", role_names (peer->roles), "authors",
      (int) add_subjects (totals, peer), "events", (json_int_t) status->events, "first_seen",
      (json_int_t) status->first_seen, "first_seen_share",
      (double) status->first_seen / (double) MAX (totals->first_seen, 1), "invalid",
      (json_int_t) status->invalid, "unrequested", (json_int_t) status->unrequested,
      "bytes_received", (json_int_t) status->bytes_received, "bytes_sent",
      (json_int_t) status->bytes_sent, "nip77",
      status->nip77 != SUPPORT_UNKNOWN ? json_boolean (status->nip77 == SUPPORT_YES) : NULL,
      "error", last_error (peer), "retry_at", retry_at);
}

static const char *
mode_name (const Puller *puller, bool offline)
{
  const Wishes *wishes = puller_get_wishes (puller);
  if (offline)
    return "offline";
  if (wishes->people->len + wishes->mirrors->len == 0)
    return "idle";
  if (!puller_is_settled (puller))
    return "catching-up";
  return puller_is_online (puller) ? "live" : "unreachable";
}

json_t *
report_status (const Puller *puller, bool offline)
{
  const GPtrArray *peers = puller_get_peers (puller);
  const Wishes *wishes = puller_get_wishes (puller);
  const Scope *scope = puller_get_scope (puller);
  g_autoptr (GHashTable) reached = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  Totals totals = { .scope = scope,
                    .unix_time = scope->io->unix_time (scope->io),
                    .reached = reached };

  for (unsigned i = 0; i < peers->len; i++)
    totals.first_seen += link_get_status (((const Peer *) peers->pdata[i])->link)->first_seen;

  json_t *relays = json_array ();
  for (unsigned i = 0; i < peers->len; i++) {
    const Peer *peer = peers->pdata[i];
    const LinkStatus *status = link_get_status (peer->link);
    if (peer->roles != 0 || status->bytes_sent > 0 || status->error != NULL ||
        url_list_contains (wishes->configured, peer->url))
      json_array_append_new (relays, describe_relay (&totals, peer));
  }

  unsigned follows = wishes->people->len - (wishes->account != NULL);
  if (wishes->account != NULL)
    g_hash_table_remove (reached, &wishes->account->key);
  double progress = totals.wanted_seconds > 0 ? totals.covered_seconds / totals.wanted_seconds : 1;
  return json_pack ("{s{ss si si si sf} so}", "sync", "mode", mode_name (puller, offline),
                    "follows", (int) follows, "unreached",
                    (int) (follows - g_hash_table_size (reached)), "connections",
                    (int) totals.connections, "progress", progress, "relays", relays);
}

static char *
explain_running (const Puller *puller, const char *url, const Peer *peer, const Subject *subject)
{
  const Scope *scope = puller_get_scope (puller);
  g_autoptr (GError) error = NULL;

  if (!puller_may_contact (puller, url, &error))
    return g_strconcat ("not asked: ", error->message, NULL);
  if (subject == NULL || !subject->wanted)
    return g_strdup ("not asked: this person is not pulled from it");
  if (link_get_status (peer->link)->failures > 0 &&
      link_get_status (peer->link)->state != LINK_OPEN)
    return g_strconcat ("cannot be reached: ", last_error (peer), NULL);
  if (subject->trouble != NULL)
    return g_strconcat ("incomplete: ", subject->trouble, NULL);
  if (subject->horizon == 0)
    return g_strdup ("waiting for a connection");

  Span range = subject_range (subject, scope->reach, scope->io->unix_time (scope->io));
  range.until = subject->horizon;
  if (spans_measure (&subject->covered, range) + spans_measure (&subject->gaps, range) <=
      range.until - range.since)
    return g_strdup ("still being read");
  return g_strdup (subject->gaps.count > 0 ? "complete, but for gaps" : "complete");
}

static json_t *
describe_source (const Puller *puller, const Person *person, const char *url, const char *source,
                 bool running)
{
  static const Subject blank = { 0 };
  const Peer *peer = puller_find_peer (puller, url);
  const Subject *found =
      peer != NULL ? subjects_find (peer->subjects, TOPIC_NOTES, &person->key) : NULL;
  const Subject *subject = found != NULL ? found : &blank;

  bool has_positions = subject->covered.count + subject->gaps.count > 0;
  g_autofree char *answer =
      running ? explain_running (puller, url, peer, found)
              : g_strdup (has_positions ? "as of the last run" : "never answered");
  return json_pack ("{ss ss sb ss sI ss ss? so so}", "url", url, "source", source, "asked",
                    subject->wanted || has_positions, "state", state_name (peer), "events",
                    (json_int_t) subject->events, "answer", answer, "error", last_error (peer),
                    "covered", spans_to_json (&subject->covered), "gaps",
                    spans_to_json (&subject->gaps));
}

static const char *
name_source (const Wishes *wishes, const Person *person, const Peer *peer, const Subject *subject)
{
  if (url_list_contains (wishes->configured, peer->url))
    return "configured";
  if (!subject->wanted)
    return "earlier";
  return url_list_contains (person->hints, peer->url) ? "hint" : "fallback";
}

json_t *
report_why (const Puller *puller, const Person *person, bool running)
{
  json_t *relays = json_array ();
  for (unsigned i = 0; i < person->write->len; i++)
    json_array_append_new (
        relays, describe_source (puller, person, person->write->pdata[i], "declared", running));

  const GPtrArray *peers = puller_get_peers (puller);
  for (unsigned i = 0; i < peers->len; i++) {
    const Peer *peer = peers->pdata[i];
    const Subject *subject = subjects_find (peer->subjects, TOPIC_NOTES, &person->key);
    if (subject == NULL || (!subject->wanted && subject->covered.count == 0) ||
        url_list_contains (person->write, peer->url))
      continue;
    const char *source = name_source (puller_get_wishes (puller), person, peer, subject);
    json_array_append_new (relays, describe_source (puller, person, peer->url, source, running));
  }
  return relays;
}
