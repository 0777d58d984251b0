#include "store/views/json/commands.h"

#include "store/event/json-string.h"
#include "store/views/follow-sets.h"
#include "store/views/json/thread-page.h"
#include "store/views/json/view-call.h"
#include "store/views/note.h"
#include "store/views/people.h"

static bool
read_content (const ViewCall *call, TimelineContent *out, GError **error)
{
  const char *show = call->arguments.show;
  if (show == NULL)
    *out = call->arguments.replies ? TIMELINE_NOTES_AND_REPLIES : TIMELINE_NOTES;
  else if (g_str_equal (show, "notes"))
    *out = TIMELINE_NOTES;
  else if (g_str_equal (show, "replies"))
    *out = TIMELINE_REPLIES;
  else if (g_str_equal (show, "all"))
    *out = TIMELINE_NOTES_AND_REPLIES;
  else
    return roost_fail (error, ROOST_ERROR_INVALID, "\"show\" must be notes, replies or all");
  return true;
}

/* The person in "key", or else the account. */
static bool
read_person (const ViewCall *call, Pubkey *out, GError **error)
{
  if (call->arguments.key != NULL) {
    if (reference_parse_pubkey (call->arguments.key, out, error))
      return true;
    g_prefix_error (error, "\"key\": ");
    return false;
  }
  const Pubkey *account = viewer_get_account (call->request->viewer);
  if (account == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "\"key\" is missing, and there is no account");
  *out = *account;
  return true;
}

static Pointer *
read_note (const ViewCall *call, GError **error)
{
  Pointer pointer = pointer_from_text (text_of (call->arguments.id));
  if (pointer.type != POINTER_NONE)
    return pointer_copy (&pointer);

  g_autoptr (Reference) reference = reference_parse (call->arguments.id, REFERENCE_EVENT, error);
  if (reference != NULL && reference->type != REFERENCE_PROFILE) {
    pointer = pointer_from_reference (reference);
    return pointer_copy (&pointer);
  }
  if (reference != NULL)
    roost_set_error (error, ROOST_ERROR_INVALID, "that is a person, not a note");
  g_prefix_error (error, "\"id\": ");
  return NULL;
}

/* By title too, since clients make up identifiers and show them to nobody. */
static Timeline *
find_follow_set (const ViewCall *call, TimelineContent content, GError **error)
{
  const char *name = call->arguments.set;
  Viewer *viewer = call->request->viewer;
  const Pubkey *account = viewer_get_account (viewer);
  g_autoptr (GPtrArray) sets = account != NULL
                                   ? follow_sets_load (call->request->snapshot, account, error)
                                   : g_ptr_array_new ();
  if (sets == NULL)
    return NULL;

  const GString *found = NULL;
  g_autoptr (GString) titles = g_string_new (NULL);
  for (size_t i = 0; i < sets->len; i++) {
    const FollowSet *set = sets->pdata[i];
    if (g_str_equal (set->identifier->str, name) ||
        (found == NULL && g_str_equal (set->title, name)))
      found = set->identifier;
    g_string_append_printf (titles, "%s\"%s\"", i > 0 ? ", " : "", set->title);
  }
  if (found != NULL)
    return timeline_new_follow_set (viewer, (Text){ found->str, found->len }, content);
  roost_set_error (error, ROOST_ERROR_NOT_FOUND, "there is no such follow set; the account has %s",
                   sets->len > 0 ? titles->str : "none");
  return NULL;
}

static bool
run_feed (ViewCall *call, GError **error)
{
  TimelineContent content;
  if (!read_content (call, &content, error))
    return false;
  Timeline *timeline = call->arguments.set != NULL
                           ? find_follow_set (call, content, error)
                           : timeline_new_home (call->request->viewer, content);
  return view_call_list_timeline (call, timeline, error);
}

static bool
run_mentions (ViewCall *call, GError **error)
{
  return view_call_list_timeline (call, timeline_new_mentions (call->request->viewer), error);
}

static bool
run_notes (ViewCall *call, GError **error)
{
  Pubkey author;
  TimelineContent content;
  return read_person (call, &author, error) && read_content (call, &content, error) &&
         view_call_list_timeline (
             call, timeline_new_author (call->request->viewer, &author, content), error);
}

static bool
run_hashtag (ViewCall *call, GError **error)
{
  return view_call_list_timeline (
      call, timeline_new_hashtag (call->request->viewer, call->arguments.hashtag), error);
}

static bool
run_bookmarks (ViewCall *call, GError **error)
{
  return view_call_list_timeline (call, timeline_new_bookmarks (call->request->viewer), error);
}

static bool
run_search (ViewCall *call, GError **error)
{
  return view_call_list_timeline (
      call, timeline_new_search (call->request->viewer, call->arguments.words, error), error);
}

static bool
run_thread (ViewCall *call, GError **error)
{
  g_autoptr (Pointer) focus = read_note (call, error);
  return focus != NULL && thread_page_list (call, focus, error);
}

static bool
run_note (ViewCall *call, GError **error)
{
  g_autoptr (Pointer) pointer = read_note (call, error);
  const Event *event = NULL;
  if (pointer == NULL || !note_find (call->request->snapshot, pointer, &event, error))
    return false;
  if (event == NULL)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND, "that note is not in the store");
  return render_item (&call->renderer, event, error);
}

static bool
run_profile (ViewCall *call, GError **error)
{
  Snapshot *snapshot = call->request->snapshot;
  Pubkey person;
  FollowCounts counts;
  if (!read_person (call, &person, error) ||
      !profile_count_follows (snapshot, &person, &counts, error))
    return false;
  g_autoptr (Profile) profile = profile_load (snapshot, &person, error);
  if (profile == NULL)
    return false;

  render_person (&call->renderer, profile);
  render_number (call->reply->json, "follows", counts.follows);
  render_number (call->reply->json, "followers", counts.followers);
  return true;
}

static bool
run_people (ViewCall *call, GError **error)
{
  const ViewRequest *request = call->request;
  g_autoptr (GPtrArray) people =
      people_search (request->viewer, request->snapshot, call->arguments.words,
                     call->arguments.limit, request->cancellable, error);
  if (people == NULL)
    return false;
  for (size_t i = 0; i < people->len && view_call_has_room (call); i++) {
    view_call_begin_item (call);
    render_person (&call->renderer, people->pdata[i]);
    view_call_end_item (call);
  }
  return true;
}

static bool
run_follow_sets (ViewCall *call, GError **error)
{
  Pubkey owner;
  if (!read_person (call, &owner, error))
    return false;
  g_autoptr (GPtrArray) sets = follow_sets_load (call->request->snapshot, &owner, error);
  if (sets == NULL)
    return false;

  GString *json = call->reply->json;
  call->arguments.limit = VIEW_MAX_LIMIT;
  for (size_t i = 0; i < sets->len && view_call_has_room (call); i++) {
    const FollowSet *set = sets->pdata[i];
    view_call_begin_item (call);
    render_key (json, "set");
    json_string_append ((Text){ set->identifier->str, set->identifier->len }, json);
    render_string (json, "title", set->title);
    render_number (json, "people", set->people);
    view_call_end_item (call);
  }
  return true;
}

#define TIMELINE_ARGUMENTS "limit after newer_than tokens "

static const ViewCommand commands[] = {
  { "feed", TIMELINE_ARGUMENTS "replies show set ", true, run_feed },
  { "mentions", TIMELINE_ARGUMENTS, true, run_mentions },
  { "notes", TIMELINE_ARGUMENTS "replies show key ", true, run_notes },
  { "hashtag", TIMELINE_ARGUMENTS "hashtag! ", true, run_hashtag },
  { "bookmarks", TIMELINE_ARGUMENTS, true, run_bookmarks },
  { "search", TIMELINE_ARGUMENTS "words! ", true, run_search },
  { "thread", "id! limit after tokens ", true, run_thread },
  { "note", "id! tokens ", false, run_note },
  { "profile", "key ", false, run_profile },
  { "people", "words! limit ", true, run_people },
  { "follow-sets", "key ", true, run_follow_sets },
};

const ViewCommand *
view_command_find (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      return &commands[i];
  return NULL;
}

const char *
view_command_name (size_t index)
{
  return index < G_N_ELEMENTS (commands) ? commands[index].name : NULL;
}
