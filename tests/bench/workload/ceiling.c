#include "tests/bench/workload/ceiling.h"

#include "store/verify/schnorr.h"
#include "tests/bench/workload/all-cores.h"
#include "tests/bench/workload/workload.h"

static void
verify_one (size_t index, void *data)
{
  const GPtrArray *events = data;
  const Event *event = events->pdata[index % events->len];

  if (!schnorr_verify (&(SchnorrClaim){ &event->pubkey, &event->id, event->sig }))
    g_error ("the workload has a wrong signature");
}

double
ceiling_measure (size_t signatures)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;

  options.count = 2000;
  g_autoptr (Workload) workload = workload_new (&options);
  g_autoptr (GPtrArray) events = workload_make_events (workload);
  g_autoptr (GTimer) timer = g_timer_new ();

  all_cores_for (signatures, verify_one, events);
  return (double) signatures / g_timer_elapsed (timer, NULL);
}
