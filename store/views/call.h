/* Running a view command and paging its result. Only for this folder. */
#pragma once

#include "store/views/arguments.h"
#include "store/views/commands.h"
#include "store/views/render.h"

/* One run of a command. */
typedef struct {
  const ViewRequest *request;
  ViewArguments arguments;
  ViewReply *reply;
  Renderer renderer;
  size_t start; /* of the result in the reply */
  size_t items;
} Call;

struct ViewCommand {
  const char *name;
  const char *arguments; /* as view_arguments_read() takes them */
  bool is_list;          /* or else @run appends the members of one object */
  bool (*run) (Call *call, GError **error);
};

/* Between these two, append the members of one of a list's items. */
void call_begin_item (Call *call);
void call_end_item (Call *call);

/* Whether the page takes another item. */
bool call_has_room (const Call *call);

/* Says that there is another page, after @cursor. */
void call_set_next (Call *call, const char *cursor);

/* Lists one page. Takes @taken, which is NULL if making it failed. */
bool call_list_timeline (Call *call, Timeline *taken, GError **error);
