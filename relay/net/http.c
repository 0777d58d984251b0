#include "relay/net/http.h"

#include <openssl/crypto.h>

#include "relay/net/http-transfer-private.h"
#include "relay/net/network-private.h"
#include "store/event/plain.h"

enum {
  WORKERS = 8,
  WAITING_MAX = 1024,
};

/* Made and freed on the main thread. In between, a worker has all but `permit`. */
typedef struct {
  GTask *task;
  gulong cancelled_handler;
  Permit permit;
  HttpTransfer transfer;
  HttpRequest request; /* without its strings */
  void *result;
  GError *error;
} Job;

static int
job_finish (void *data)
{
  Job *job = data;
  permit_return (&job->permit);
  g_cancellable_disconnect (g_task_get_cancellable (job->task), job->cancelled_handler);

  if (job->result != NULL) {
    g_task_return_pointer (job->task, job->result, job->request.free_result);
  } else {
    if (g_cancellable_is_cancelled (job->transfer.cancellable)) {
      g_clear_error (&job->error);
      g_cancellable_set_error_if_cancelled (job->transfer.cancellable, &job->error);
    }
    g_task_return_error (job->task, job->error);
  }

  if (job->request.free_context != NULL)
    job->request.free_context (job->request.context);
  g_object_unref (job->task);
  policy_unref (job->transfer.policy);
  g_clear_pointer (&job->transfer.url, url_free);
  g_free (job->transfer.accept);
  g_object_unref (job->transfer.cancellable);
  g_free (job);
  return G_SOURCE_REMOVE;
}

static void
job_run (void *data, void *unused G_GNUC_UNUSED)
{
  Job *job = data;
  g_autoptr (GBytes) body = http_transfer_run (&job->transfer, &job->error);
  if (body != NULL)
    job->result = job->request.digest (body, job->request.context, &job->error);

  /* GLib keeps idle threads, which may outlast OpenSSL's clean-up at exit. */
  OPENSSL_thread_stop ();
  g_idle_add_full (G_PRIORITY_DEFAULT, job_finish, job, NULL);
}

static void
job_cancel (void *data)
{
  Job *job = data;
  g_cancellable_cancel (job->transfer.cancellable);
}

static void
on_cancelled (GCancellable *cancellable G_GNUC_UNUSED, void *job)
{
  job_cancel (job);
}

static bool
job_start (Job *job, Network *network)
{
  const HttpTransfer *transfer = &job->transfer;
  if (transfer->url == NULL ||
      !policy_check_url (transfer->policy, transfer->url, transfer->named_by, &job->error))
    return false;

  if (network->http_workers == NULL)
    network->http_workers = g_thread_pool_new (job_run, NULL, WORKERS, false, NULL);
  if (g_thread_pool_unprocessed (network->http_workers) >= WAITING_MAX)
    return roost_fail (&job->error, ROOST_ERROR_BUSY, "too many downloads are waiting");

  job->permit = (Permit){ .url = transfer->url, transfer->named_by, job_cancel, job };
  permit_take (&job->permit, network);
  GCancellable *cancellable = g_task_get_cancellable (job->task);
  if (cancellable != NULL)
    job->cancelled_handler =
        g_cancellable_connect (cancellable, G_CALLBACK (on_cancelled), job, NULL);

  g_thread_pool_push (network->http_workers, job, NULL);
  g_thread_pool_move_to_front (network->http_workers, job);
  return true;
}

void
http_get (Network *network, const HttpRequest *request, GCancellable *cancellable,
          GAsyncReadyCallback callback, void *data)
{
  Job *job = g_new0 (Job, 1);
  job->task = g_task_new (NULL, cancellable, callback, data);
  job->request = *request;
  job->request.url = job->request.accept = NULL;
  job->transfer = (HttpTransfer){
    .policy = policy_ref (network->policy),
    .url = url_parse (request->url, URL_WEB, &job->error),
    .named_by = request->named_by,
    .accept = g_strdup (request->accept),
    .max_bytes = request->max_bytes,
    .follow_redirects = request->follow_redirects,
    .patience_ms = network->patience_ms,
    .cancellable = g_cancellable_new (),
  };

  if (!job_start (job, network))
    g_idle_add_full (G_PRIORITY_DEFAULT, job_finish, job, NULL);
}

void *
http_get_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

json_t *
http_parse_object (GBytes *body, GError **error)
{
  Text text;
  text.data = g_bytes_get_data (body, &text.length);

  /* These documents are often written by hand, in editors that begin with a byte order mark. */
  if (plain_has_prefix (text, BYTE_ORDER_MARK))
    text = plain_skip (text, strlen (BYTE_ORDER_MARK));

  g_autoptr (json_t) document = text.length > 0 ? json_parse (text, NULL) : NULL;
  if (!json_is_object (document)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the server's answer is not a JSON object");
    return NULL;
  }
  return g_steal_pointer (&document);
}
