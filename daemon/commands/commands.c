#include "daemon/commands/commands.h"

#include <unistd.h>

#include "relay/wire/relay-message.h"
#include "store/event/json-string.h"

#define WORKERS 4

typedef struct {
  CommandPlace place;
  CommandFunc func;
  void *data;
} Command;

struct Commands {
  GHashTable *table; /* name -> Command */
  GThreadPool *workers, *long_workers;
  GQueue calls; /* until their answer has reached the loop */
  bool is_stopping;
};

struct Call {
  Commands *commands;
  GList link;
  const char *name;
  Command command;
  char *id;
  json_t *arguments;
  int fd;
  GCancellable *cancellable;
  CallOutputFunc output;
  void *output_data;
};

/* A message on its way to the loop. */
typedef struct {
  Call *call;
  GString *text;
  bool is_last;
} Delivery;

static void
run_call (void *data, G_GNUC_UNUSED void *unused)
{
  Call *call = data;

  call->command.func (call, call->command.data);
}

Commands *
commands_new (void)
{
  Commands *commands = g_new (Commands, 1);

  *commands = (Commands){
    .table = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free),
    .workers = g_thread_pool_new (run_call, NULL, WORKERS, false, NULL),
    .long_workers = g_thread_pool_new (run_call, NULL, -1, false, NULL),
  };
  return commands;
}

void
commands_add (Commands *commands, const char *name, CommandPlace place, CommandFunc func,
              void *data)
{
  Command command = { place, func, data };

  g_hash_table_insert (commands->table, (char *) name, g_memdup2 (&command, sizeof command));
}

static bool
has_calls_on_threads (const Commands *commands)
{
  for (const GList *link = commands->calls.head; link != NULL; link = link->next)
    if (((const Call *) link->data)->command.place != COMMAND_ON_LOOP)
      return true;
  return false;
}

void
commands_stop (Commands *commands)
{
  commands->is_stopping = true;
  for (GList *link = commands->calls.head; link != NULL; link = link->next)
    g_cancellable_cancel (((Call *) link->data)->cancellable);

  /* The loop must run meanwhile: a thread may be waiting for something that it does. */
  while (has_calls_on_threads (commands))
    g_main_context_iteration (NULL, true);

  g_thread_pool_free (g_steal_pointer (&commands->workers), false, true);
  g_thread_pool_free (g_steal_pointer (&commands->long_workers), false, true);
}

void
commands_free (Commands *commands)
{
  while (commands->calls.length > 0)
    g_main_context_iteration (NULL, true);
  g_hash_table_unref (commands->table);
  g_free (commands);
}

bool
commands_start (Commands *commands, const char *name, const char *id, json_t *arguments, int fd,
                GCancellable *cancellable, CallOutputFunc output, void *data, CommandPlace *place,
                GError **error)
{
  void *own_name = NULL, *found = NULL;

  if (commands->is_stopping ||
      !g_hash_table_lookup_extended (commands->table, name, &own_name, &found)) {
    if (fd >= 0)
      close (fd);
    return commands->is_stopping
               ? roost_fail (error, ROOST_ERROR_IO, "roostd is stopping")
               : roost_fail (error, ROOST_ERROR_UNSUPPORTED, "there is no command '%s'", name);
  }

  const Command *command = found;
  Call *call = g_new (Call, 1);

  *call = (Call){
    .commands = commands,
    .link.data = call,
    .name = own_name,
    .command = *command,
    .id = g_strdup (id),
    .arguments = json_incref (arguments),
    .fd = fd,
    .cancellable = g_object_ref (cancellable),
    .output = output,
    .output_data = data,
  };
  g_queue_push_tail_link (&commands->calls, &call->link);
  *place = command->place;
  if (*place == COMMAND_ON_LOOP)
    run_call (call, NULL);
  else
    g_thread_pool_push (*place == COMMAND_LONG ? commands->long_workers : commands->workers, call,
                        NULL);
  return true;
}

static void
call_free (Call *call)
{
  g_queue_unlink (&call->commands->calls, &call->link);
  if (call->fd >= 0)
    close (call->fd);
  g_object_unref (call->cancellable);
  json_decref (call->arguments);
  g_free (call->id);
  g_free (call);
}

const char *
call_get_name (const Call *call)
{
  return call->name;
}

json_t *
call_get_arguments (const Call *call)
{
  return call->arguments;
}

int
call_get_fd (const Call *call)
{
  return call->fd;
}

GCancellable *
call_get_cancellable (const Call *call)
{
  return call->cancellable;
}

bool
call_unpack (Call *call, const char *format, ...)
{
  json_error_t problem;
  va_list values;

  va_start (values, format);
  bool fits = json_vunpack_ex (call->arguments, &problem, 0, format, values) == 0;
  va_end (values);

  if (!fits)
    call_fail (call, g_error_new (ROOST_ERROR, ROOST_ERROR_INVALID, "the arguments of %s: %s",
                                  call->name, problem.text));
  return fits;
}

static gboolean
on_delivery (void *data)
{
  g_autofree Delivery *delivery = data;
  g_autoptr (GString) text = delivery->text;
  Call *call = delivery->call;

  if (!g_cancellable_is_cancelled (call->cancellable))
    call->output (text, delivery->is_last, call->output_data);
  if (delivery->is_last)
    call_free (call);
  return G_SOURCE_REMOVE;
}

/* Takes over @text. Sources of one priority run in the order in which they were attached. */
static void
deliver (Call *call, GString *text, bool is_last)
{
  Delivery delivery = { call, text, is_last };

  g_idle_add_full (G_PRIORITY_DEFAULT, on_delivery, g_memdup2 (&delivery, sizeof delivery), NULL);
}

/* Makes ["@type", id, @body] of @body. */
static GString *
wrap (const Call *call, const char *type, GString *body)
{
  g_autoptr (GString) head = g_string_new (NULL);

  g_string_printf (head, "[\"%s\",", type);
  json_string_append (text_of (call->id), head);
  g_string_append_c (head, ',');
  return g_string_append_c (g_string_prepend (body, head->str), ']');
}

/* Takes over @object. */
static GString *
dump (json_t *object)
{
  g_autofree char *text = json_write (object);

  json_decref (object);
  return g_string_new (text != NULL ? text : "{}");
}

void
call_report (Call *call, json_t *report)
{
  deliver (call, wrap (call, "PROGRESS", dump (report)), false);
}

void
call_reply_text (Call *call, GString *result)
{
  deliver (call, wrap (call, "ROOST", result), true);
}

void
call_reply (Call *call, json_t *result)
{
  call_reply_text (call, dump (result));
}

void
call_fail (Call *call, GError *error)
{
  GString *text = g_string_new (NULL);

  relay_message_append_closed (text, call->id, reason_from_error (error), error->message);
  g_error_free (error);
  deliver (call, text, true);
}

void
call_answer (json_t *result, const GError *error, void *call)
{
  if (error != NULL)
    call_fail (call, g_error_copy (error));
  else
    call_reply (call, json_incref (result));
}
