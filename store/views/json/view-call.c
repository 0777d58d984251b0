#include "store/views/json/view-call.h"

#include "store/stated-limits.h"

enum {
  PAGE_BYTES = LIMIT_MESSAGE_BYTES / 4, /* a page ends early once it is longer */
};

void
view_call_begin_item (ViewCall *call)
{
  if (call->items++ > 0 && !call->reply->as_lines)
    g_string_append_c (call->reply->json, ',');
  g_string_append_c (call->reply->json, '{');
}

void
view_call_end_item (ViewCall *call)
{
  g_string_append (call->reply->json, call->reply->as_lines ? "}\n" : "}");
}

bool
view_call_has_room (const ViewCall *call)
{
  return call->items < call->arguments.limit && call->reply->json->len - call->start < PAGE_BYTES;
}

void
view_call_set_next (ViewCall *call, const char *cursor)
{
  g_strlcpy (call->reply->next, cursor, sizeof call->reply->next);
}

typedef struct {
  ViewCall *call;
  GError *error;
} Listing;

static bool
list_event (const Event *event, void *data)
{
  Listing *listing = data;
  ViewCall *call = listing->call;
  EventPosition position = event_position (event);
  ViewCursor cursor = view_cursor_of_position (&position);

  view_call_begin_item (call);
  render_string (call->reply->json, "position", cursor.text);
  if (!render_item (&call->renderer, event, &listing->error))
    return false;
  view_call_end_item (call);
  if (!view_call_has_room (call))
    view_call_set_next (call, cursor.text);
  return view_call_has_room (call);
}

bool
view_call_list_timeline (ViewCall *call, Timeline *taken, GError **error)
{
  g_autoptr (Timeline) timeline = taken;
  const ViewArguments *arguments = &call->arguments;
  EventPosition after, newer_than;
  if (timeline == NULL || !view_cursor_read_position ("after", arguments->after, &after, error) ||
      !view_cursor_read_position ("newer_than", arguments->newer_than, &newer_than, error))
    return false;
  TimelineRange range = { arguments->after != NULL ? &after : NULL,
                          arguments->newer_than != NULL ? &newer_than : NULL };

  Listing listing = { call, NULL };
  call->renderer.timeline = timeline;
  if (!timeline_read (timeline, call->request->snapshot, range, call->request->cancellable,
                      list_event, &listing, error))
    return false;
  if (listing.error == NULL)
    return true;
  g_propagate_error (error, listing.error);
  return false;
}

static bool
run_single (const ViewCommand *command, ViewCall *call, GError **error)
{
  view_call_begin_item (call);
  if (!command->run (call, error))
    return false;
  view_call_end_item (call);
  return true;
}

static bool
run_list (const ViewCommand *command, ViewCall *call, GError **error)
{
  ViewReply *reply = call->reply;
  if (reply->as_lines)
    return command->run (call, error);

  g_string_append (reply->json, "{\"items\":[");
  if (!command->run (call, error))
    return false;
  g_string_append_c (reply->json, ']');
  render_string (reply->json, "next", reply->next);
  g_string_append_c (reply->json, '}');
  return true;
}

bool
view_command_run (const ViewCommand *command, const ViewRequest *request, ViewReply *reply,
                  GError **error)
{
  ViewCall call = { .request = request, .reply = reply, .start = reply->json->len };
  if (!view_arguments_read (request->arguments, command->arguments, &call.arguments, error))
    return false;
  call.renderer = (Renderer){ .viewer = request->viewer,
                              .snapshot = request->snapshot,
                              .wants_tokens = call.arguments.tokens,
                              .json = reply->json };
  reply->next[0] = '\0';

  if (command->is_list ? run_list (command, &call, error) : run_single (command, &call, error))
    return true;
  g_string_truncate (reply->json, call.start);
  return false;
}
