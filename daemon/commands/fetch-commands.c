#include "daemon/commands/fetch-commands.h"

#include "daemon/commands/call-group.h"
#include "daemon/config/media-path.h"
#include "relay/net/media-cache.h"
#include "relay/net/nip05.h"
#include "store/event/reference.h"
#include "store/state/nip05-marks.h"
#include "store/system/unix-time.h"
#include "store/views/viewer.h"

struct FetchCommands {
  FetchSetup setup;
  MediaCache *media;
  GHashTable *groups;
  Viewer *viewer; /* NULL until it is needed */
};

/* Whether an address is a person's. It may outlive the FetchCommands. */
typedef struct {
  CallGroup *group;
  State *state;
  Pubkey person;
  char *address;
  Nip05Outcome outcome;
  Nip05Mark mark;
} Check;

/* How far a host that @person names is trusted. */
static bool
judge (FetchCommands *fetch, const Pubkey *person, bool is_asked, NamedBy *out, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (fetch->setup.store, error);
  if (snapshot == NULL ||
      !viewer_refresh (&fetch->viewer, fetch->setup.state, snapshot, NULL, error))
    return false;

  bool is_close =
      viewer_is_account (fetch->viewer, person) || viewer_follows (fetch->viewer, person);
  *out = is_asked || is_close ? NAMED_BY_FOLLOW : NAMED_BY_STRANGER;
  return true;
}

static bool
judge_media (FetchCommands *fetch, const char *author, bool is_asked, NamedBy *out, GError **error)
{
  MediaPolicy policy = (*fetch->setup.settings)->media;
  if (policy == MEDIA_NONE && !is_asked)
    return roost_fail (error, ROOST_ERROR_DENIED, "the media setting is none");

  Pubkey person = { 0 };
  return (author == NULL || reference_parse_pubkey (author, &person, error)) &&
         judge (fetch, &person, is_asked || policy == MEDIA_ALL, out, error);
}

static json_t *
path_to_json (const char *path)
{
  g_autofree char *text = g_filename_display_name (path);
  return json_pack ("{s:s}", "path", text);
}

static void
on_media_fetched (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *group)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = media_cache_fetch_finish (result, &error);
  call_group_finish (group, path != NULL ? path_to_json (path) : NULL, error);
}

static void
run_media (Call *call, void *data)
{
  FetchCommands *fetch = data;
  MediaRequest request = { .size_cap = (*fetch->setup.settings)->max_media_size };
  const char *author = NULL;
  int is_asked = false;
  if (!call_unpack (call, "{s:s, s?s, s?b}", "url", &request.url, "author", &author, "asked",
                    &is_asked))
    return;

  g_autofree char *path = media_path (fetch->setup.paths->media, request.url);
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR)) {
    call_reply (call, path_to_json (path));
    return;
  }

  GError *error = NULL;
  if (!judge_media (fetch, author, is_asked, &request.named_by, &error)) {
    call_fail (call, error);
    return;
  }

  request.path = path;
  g_autofree char *key = g_strdup_printf ("media %d %s", request.named_by, request.url);
  CallGroup *group = call_group_join (fetch->groups, key, call);
  if (group != NULL)
    media_cache_fetch (fetch->media, fetch->setup.network, &request,
                       call_group_get_cancellable (group), on_media_fetched, group);
}

static void
on_resolved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *group)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Nip05Record) record = nip05_resolve_finish (result, &error);
  if (record == NULL) {
    call_group_finish (group, NULL, error);
    return;
  }

  json_t *relays = json_array ();
  for (unsigned i = 0; i < record->relays->len; i++)
    json_array_append_new (relays, json_string (record->relays->pdata[i]));
  call_group_finish (
      group,
      json_pack ("{s:s, s:o}", "pubkey", bytes32_to_hex (&record->pubkey).text, "relays", relays),
      NULL);
}

static json_t *
mark_to_json (const Nip05Mark *mark)
{
  return json_pack ("{s:b}", "verified", mark->verified);
}

static void
check_finish (Check *check, const GError *error)
{
  call_group_finish (check->group, error == NULL ? mark_to_json (&check->mark) : NULL, error);
  state_unref (check->state);
  g_free (check->address);
  g_free (check);
}

static void
record_in_thread (GTask *task, void *source G_GNUC_UNUSED, void *data,
                  GCancellable *cancellable G_GNUC_UNUSED)
{
  Check *check = data;
  GError *error = NULL;
  if (nip05_mark_record (check->state, &check->person, check->address, check->outcome, &error) &&
      nip05_mark_get (check->state, &check->person, check->address, &check->mark, &error))
    g_task_return_boolean (task, true);
  else
    g_task_return_error (task, error);
}

static void
on_recorded (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *check)
{
  g_autoptr (GError) error = NULL;
  g_task_propagate_boolean (G_TASK (result), &error);
  check_finish (check, error);
}

static void
on_checked (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
  Check *check = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (Nip05Record) record = nip05_resolve_finish (result, &error);

  if (record != NULL) {
    check->outcome =
        bytes32_equal (&record->pubkey, &check->person) ? NIP05_CONFIRMED : NIP05_REFUTED;
  } else if (g_error_matches (error, ROOST_ERROR, ROOST_ERROR_NOT_FOUND)) {
    check->outcome = NIP05_REFUTED;
  } else if (g_error_matches (error, ROOST_ERROR, ROOST_ERROR_DENIED) ||
             g_error_matches (error, ROOST_ERROR, ROOST_ERROR_BUSY) ||
             g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    /* The host was not asked, so what we knew stands. */
    check_finish (check, check->mark.ask_again_at != 0 ? NULL : error);
    return;
  } else {
    check->outcome = NIP05_UNREACHABLE;
  }

  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_recorded, check);
  g_task_set_task_data (task, check, NULL);
  g_task_run_in_thread (task, record_in_thread);
}

static void
check_address (FetchCommands *fetch, Call *call, const char *address, const char *pubkey,
               bool is_asked)
{
  GError *error = NULL;
  Check check = { 0 };
  NamedBy named_by;
  if (!reference_parse_pubkey (pubkey, &check.person, &error) ||
      !nip05_mark_get (fetch->setup.state, &check.person, address, &check.mark, &error) ||
      !judge (fetch, &check.person, is_asked, &named_by, &error)) {
    call_fail (call, error);
    return;
  }
  if (!is_asked && unix_time_now () < check.mark.ask_again_at) {
    call_reply (call, mark_to_json (&check.mark));
    return;
  }

  g_autofree char *key = g_strdup_printf ("check %d %s %s", named_by, pubkey, address);
  check.group = call_group_join (fetch->groups, key, call);
  if (check.group == NULL)
    return;

  check.state = state_ref (fetch->setup.state);
  check.address = g_strdup (address);
  nip05_resolve (fetch->setup.network, address, named_by, call_group_get_cancellable (check.group),
                 on_checked, g_memdup2 (&check, sizeof check));
}

static void
run_nip05 (Call *call, void *data)
{
  FetchCommands *fetch = data;
  const char *address = NULL;
  const char *pubkey = NULL;
  int is_asked = false;
  if (!call_unpack (call, "{s:s, s?s, s?b}", "address", &address, "pubkey", &pubkey, "asked",
                    &is_asked))
    return;

  /* Pasted in the wrong place, it would be looked up as a host name. */
  if (reference_holds_secret (address)) {
    call_fail (call, g_error_new (ROOST_ERROR, ROOST_ERROR_DENIED, "that is a secret key"));
  } else if (pubkey != NULL) {
    check_address (fetch, call, address, pubkey, is_asked);
  } else {
    g_autofree char *key = g_strconcat ("resolve ", address, NULL);
    CallGroup *group = call_group_join (fetch->groups, key, call);
    if (group != NULL)
      nip05_resolve (fetch->setup.network, address, NAMED_BY_USER,
                     call_group_get_cancellable (group), on_resolved, group);
  }
}

FetchCommands *
fetch_commands_add (Commands *commands, const FetchSetup *setup)
{
  FetchCommands *fetch = g_new (FetchCommands, 1);
  *fetch = (FetchCommands){
    .setup = *setup,
    .media = media_cache_new (setup->paths->media),
    .groups = call_group_table_new (),
  };
  commands_add (commands, "media", COMMAND_ON_LOOP, run_media, fetch);
  commands_add (commands, "nip05", COMMAND_ON_LOOP, run_nip05, fetch);
  return fetch;
}

void
fetch_commands_free (FetchCommands *fetch)
{
  media_cache_unref (fetch->media);
  g_hash_table_unref (fetch->groups);
  g_clear_pointer (&fetch->viewer, viewer_unref);
  g_free (fetch);
}
