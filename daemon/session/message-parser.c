#include "daemon/session/message-parser.h"

#include "daemon/ingest/memory.h"

/* A shorter message leaves too little behind to be worth a walk of the heap. */
#define TRIM_AFTER_BYTES (512 << 10)

struct MessageParser {
  GThreadPool *pool; /* of GTask */
};

typedef struct {
  GString *text;
  ClientMessage message;
  GError *error;
  MessageParsedFunc parsed;
} Job;

static void
job_free (void *data)
{
  Job *job = data;

  g_string_free (job->text, true);
  client_message_clear (&job->message);
  g_clear_error (&job->error);
  g_free (job);
}

static void
parse (void *item, G_GNUC_UNUSED void *data)
{
  g_autoptr (GTask) task = item;
  Job *job = g_task_get_task_data (task);
  size_t length = job->text->len; /* once the task has returned, the job is the loop's */

  if (!g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    client_message_parse ((Text){ job->text->str, length }, &job->message, &job->error);
  g_task_return_boolean (task, true);
  if (length >= TRIM_AFTER_BYTES)
    memory_give_back ();
}

static void
on_done (G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  Job *job = g_task_get_task_data (G_TASK (result));

  if (g_task_propagate_boolean (G_TASK (result), NULL))
    job->parsed (data, &job->message, job->text->len, job->error);
}

MessageParser *
message_parser_new (void)
{
  MessageParser *parser = g_new (MessageParser, 1);

  parser->pool = g_thread_pool_new (parse, NULL, 1, false, NULL);
  return parser;
}

void
message_parser_free (MessageParser *parser)
{
  g_thread_pool_free (parser->pool, false, true);
  g_free (parser);
}

void
message_parser_submit (MessageParser *parser, Text text, GCancellable *cancellable,
                       MessageParsedFunc parsed, void *data)
{
  GTask *task = g_task_new (NULL, cancellable, on_done, data);
  Job *job = g_new (Job, 1);

  *job = (Job){ .text = g_string_new_len (text.data, (gssize) text.length), .parsed = parsed };
  g_task_set_task_data (task, job, job_free);
  g_thread_pool_push (parser->pool, task, NULL);
}
