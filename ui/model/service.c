#include "ui/model/service.h"

#include <glib/gi18n.h>

#include "store/event/json-string.h"
#include "ui/model/idioms.h"

struct _RoostService {
  GObject parent_instance;

  DaemonLink *link;
  bool offline, is_wanted;
  GError *problem;
  json_t *status;
  guint poll;
  GCancellable *polling;
  gint64 status_time;
  double rates[SERVICE_RATE_SAMPLES];

  GQueue calls; /* OpenCall, as the link drops its own without a word */
};

typedef struct {
  GList link;
  RoostService *service;
  GCancellable *cancellable;
  DaemonReplyFunc reply;
  void *data;
} OpenCall;

G_DEFINE_FINAL_TYPE (RoostService, roost_service, G_TYPE_OBJECT)

static void
open_call_free (OpenCall *call)
{
  g_queue_unlink (&call->service->calls, &call->link);
  g_clear_object (&call->cancellable);
  g_free (call);
}

static void
on_reply (json_t *result, const GError *error, void *data)
{
  OpenCall call = *(OpenCall *) data;
  bool is_wanted = call.reply != NULL && !g_cancellable_is_cancelled (call.cancellable);
  open_call_free (data);
  if (is_wanted)
    call.reply (result, error, call.data);
}

static void
on_refused (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *call)
{
  g_autoptr (GError) error = NULL;
  g_task_propagate_boolean (G_TASK (result), &error);
  on_reply (NULL, error, call);
}

/* Any other command may tell a host what is being read. */
static bool
stays_local (const char *command)
{
  return g_str_equal (command, "status") || g_str_equal (command, "why");
}

void
roost_service_call (RoostService *self, const char *command, json_t *arguments,
                    GCancellable *cancellable, DaemonReplyFunc reply, void *data)
{
  OpenCall *call = g_new (OpenCall, 1);
  *call = (OpenCall){ .link.data = call, .service = self, .reply = reply, .data = data };
  g_set_object (&call->cancellable, cancellable);
  g_queue_push_tail_link (&self->calls, &call->link);
  if (self->offline && !stays_local (command)) {
    json_decref (arguments);
    g_task_report_new_error (self, on_refused, call, NULL, ROOST_ERROR, ROOST_ERROR_DENIED, "%s",
                             _ ("The reader was started offline"));
  } else {
    daemon_link_call (self->link, command, arguments, cancellable, on_reply, call);
  }
}

void
roost_service_fetch (RoostService *self, const Pointer *pointer, GCancellable *cancellable,
                     DaemonReplyFunc reply, void *data)
{
  static const struct {
    const char *command, *key;
  } FETCHES[] = {
    [POINTER_PROFILE] = { "fetch-profile", "pubkey" },
    [POINTER_EVENT] = { "fetch-thread", "id" },
    [POINTER_ADDRESS] = { "fetch-event", "address" },
  };
  g_autofree char *code = pointer_encode (pointer);
  json_t *arguments = json_pack ("{s:s*}", FETCHES[pointer->type].key, code);
  roost_service_call (self, FETCHES[pointer->type].command, arguments, cancellable, reply, data);
}

static void
on_status (json_t *result, const GError *error, void *data)
{
  RoostService *self = data;
  g_clear_object (&self->polling);
  if (error != NULL)
    return;

  json_t *before = roost_service_get_status (self, "store", "last_arrival");
  json_t *after = json_object_get (json_object_get (result, "store"), "last_arrival");
  gint64 now = g_get_monotonic_time ();
  if (before != NULL) {
    double arrived = MAX (0, json_number_value (after) - json_number_value (before));
    memmove (self->rates, self->rates + 1, sizeof self->rates - sizeof *self->rates);
    self->rates[SERVICE_RATE_SAMPLES - 1] =
        arrived / MAX (1, (double) (now - self->status_time) / G_USEC_PER_SEC);
  }

  json_decref (self->status);
  self->status = json_incref (result);
  self->status_time = now;
  g_signal_emit_by_name (self, "status");
}

static gboolean
poll_status (void *data)
{
  RoostService *self = data;
  if (self->polling == NULL)
    roost_service_call (self, "status", NULL, cancel_and_renew (&self->polling), on_status, self);
  return G_SOURCE_CONTINUE;
}

static void
on_link_changed (const GError *problem, void *data)
{
  RoostService *self = data;
  g_clear_error (&self->problem);
  g_clear_pointer (&self->status, json_decref);
  g_clear_handle_id (&self->poll, g_source_remove);
  cancel_and_clear (&self->polling);

  if (problem != NULL) {
    self->problem = g_error_copy (problem);
  } else {
    self->poll = g_timeout_add (SERVICE_POLL_SECONDS * 1000, poll_status, self);
    poll_status (self);
    g_signal_emit_by_name (self, "connected");
  }
  g_signal_emit_by_name (self, "status");
}

static void
roost_service_finalize (GObject *object)
{
  RoostService *self = ROOST_SERVICE (object);
  g_clear_handle_id (&self->poll, g_source_remove);
  daemon_link_free (self->link);
  while (self->calls.head != NULL)
    open_call_free (self->calls.head->data);
  g_clear_object (&self->polling);
  g_clear_error (&self->problem);
  json_decref (self->status);
  G_OBJECT_CLASS (roost_service_parent_class)->finalize (object);
}

static void
roost_service_class_init (RoostServiceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_service_finalize;
  declare_signal (ROOST_TYPE_SERVICE, "connected");
  declare_signal (ROOST_TYPE_SERVICE, "status");
}

static void
roost_service_init (RoostService *self G_GNUC_UNUSED)
{
}

RoostService *
roost_service_new (const Paths *paths, bool offline)
{
  RoostService *self = g_object_new (ROOST_TYPE_SERVICE, NULL);
  self->offline = offline;
  self->link = daemon_link_new (paths, on_link_changed, self);
  return self;
}

void
roost_service_keep_running (RoostService *self)
{
  if (self->is_wanted)
    return;

  self->is_wanted = true;
  g_clear_error (&self->problem);
  daemon_link_keep_running (self->link,
                            self->offline ? (const char *[]){ "--offline", NULL } : NULL);
  g_signal_emit_by_name (self, "status");
}

ServiceMode
roost_service_get_mode (RoostService *self)
{
  if (self->status == NULL)
    return self->problem == NULL || !self->is_wanted ? SERVICE_STARTING : SERVICE_STOPPED;

  const char *mode = json_string_text (roost_service_get_status (self, "sync", "mode")).data;
  if (g_str_equal (mode, "catching-up"))
    return SERVICE_CATCHING_UP;
  if (g_str_equal (mode, "live"))
    return SERVICE_LIVE;
  return g_str_equal (mode, "offline") ? SERVICE_OFFLINE : SERVICE_IDLE;
}

const GError *
roost_service_get_problem (RoostService *self)
{
  return self->problem;
}

json_t *
roost_service_get_status (RoostService *self, const char *part, const char *name)
{
  json_t *object = json_object_get (self->status, part);
  return name != NULL ? json_object_get (object, name) : object;
}

const double *
roost_service_get_rates (RoostService *self)
{
  return self->rates;
}
