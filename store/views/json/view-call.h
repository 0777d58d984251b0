/* Running a view command and paging its result. Only for this folder. */
#pragma once

#include "store/views/json/arguments.h"
#include "store/views/json/commands.h"
#include "store/views/json/render.h"

/* One run of a command. */
typedef struct {
  const ViewRequest *request;
  ViewArguments arguments;
  ViewReply *reply;
  Renderer renderer;
  size_t start; /* of the result in the reply */
  size_t items;
} ViewCall;

struct ViewCommand {
  const char *name;
  const char *arguments; /* as view_arguments_read() takes them */
  bool is_list;          /* or else @run appends the members of one object */
  bool (*run) (ViewCall *call, GError **error);
};

/* Between these two, append the members of one of a list's items. */
void view_call_begin_item (ViewCall *call);
void view_call_end_item (ViewCall *call);

/* Whether the page takes another item. */
bool view_call_has_room (const ViewCall *call);

/* Says that there is another page, after @cursor. */
void view_call_set_next (ViewCall *call, const char *cursor);

/* Lists one page. Takes @taken, which is NULL if making it failed. */
bool view_call_list_timeline (ViewCall *call, Timeline *taken, GError **error);
