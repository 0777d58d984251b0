#include "daemon/session/reconciliation.h"

#include "relay/wire/negentropy.h"
#include "relay/wire/relay-message.h"

struct Reconciliation {
  Subscription *subscription; /* NULL if that ended during the sealing, which then frees this */
  NegentropySet *set;
  size_t count;
  GBytes *first_frame; /* NULL once it is answered */
  bool is_sealing;
};

Reconciliation *
reconciliation_new (Subscription *subscription, GBytes *first_frame)
{
  Reconciliation *reconciliation = g_new (Reconciliation, 1);

  *reconciliation = (Reconciliation){
    .subscription = subscription,
    .set = negentropy_set_new (),
    .first_frame = first_frame,
  };
  return reconciliation;
}

void
reconciliation_free (Reconciliation *reconciliation)
{
  Subscription *subscription = g_steal_pointer (&reconciliation->subscription);

  if (subscription != NULL) {
    subscription->session->reconciled_events -= reconciliation->count;
    subscription->session->unanswered -= reconciliation->is_sealing;
  }
  if (reconciliation->is_sealing)
    return;

  negentropy_set_free (reconciliation->set);
  g_clear_pointer (&reconciliation->first_frame, g_bytes_unref);
  g_free (reconciliation);
}

bool
reconciliation_add (Reconciliation *reconciliation, const Event *event, GError **error)
{
  Session *session = reconciliation->subscription->session;

  if (session->reconciled_events >= SESSION_MAX_RECONCILED_EVENTS)
    return roost_fail (error, ROOST_ERROR_DENIED,
                       "more than the limit of %d events: reconcile them in parts",
                       SESSION_MAX_RECONCILED_EVENTS);

  negentropy_set_add (reconciliation->set, event->created_at, &event->id);
  reconciliation->count++;
  session->reconciled_events++;
  return true;
}

void
reconciliation_answer (Reconciliation *reconciliation, GBytes *frame)
{
  Subscription *subscription = reconciliation->subscription;
  g_autoptr (GError) error = NULL;

  if (reconciliation->first_frame != NULL) {
    subscription_fail (subscription, REASON_INVALID, "NEG-MSG came before our answer to NEG-OPEN");
    return;
  }

  g_autoptr (GBytes) answer =
      negentropy_answer (reconciliation->set, frame, NEGENTROPY_FRAME_LIMIT, &error);
  if (answer == NULL)
    subscription_fail (subscription, reason_from_error (error), error->message);
  else
    TRANSPORT_SEND (subscription->session->transport, relay_message_append_neg_msg,
                    subscription->id, answer);
}

static void
seal (GTask *task, G_GNUC_UNUSED void *source, void *set, G_GNUC_UNUSED GCancellable *cancellable)
{
  negentropy_set_seal (set);
  g_task_return_boolean (task, true);
}

static void
on_sealed (G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, void *data)
{
  Reconciliation *reconciliation = data;
  g_autoptr (GBytes) frame = g_steal_pointer (&reconciliation->first_frame);

  reconciliation->is_sealing = false;
  if (reconciliation->subscription == NULL) {
    reconciliation_free (reconciliation);
    return;
  }

  reconciliation->subscription->session->unanswered--;
  session_wake (reconciliation->subscription->session);
  reconciliation_answer (reconciliation, frame);
}

/* Sealing passes over the whole set, which for a big one is the time of many slices. */
void
reconciliation_complete (Reconciliation *reconciliation)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_sealed, reconciliation);

  reconciliation->is_sealing = true;
  reconciliation->subscription->session->unanswered++;
  g_task_set_task_data (task, reconciliation->set, NULL);
  g_task_run_in_thread (task, seal);
}
