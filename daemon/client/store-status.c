#include "daemon/client/store-status.h"

#include "daemon/config/settings.h"

json_t *
store_status_new (Snapshot *snapshot, uint64_t max_size, GError **error)
{
  g_autoptr (GArray) totals = snapshot_list_kinds (snapshot, error);
  if (totals == NULL)
    return NULL;

  json_t *kinds = json_array ();
  for (unsigned i = 0; i < totals->len; i++) {
    const KindTotal *total = &g_array_index (totals, KindTotal, i);
    json_array_append_new (kinds, json_pack ("{si sI sI}", "kind", (int) total->kind, "events",
                                             (json_int_t) total->events, "bytes",
                                             (json_int_t) total->bytes));
  }

  StoreStats stats = snapshot_get_stats (snapshot);
  const struct {
    const char *name;
    uint64_t value;
  } figures[] = {
    { "events", stats.events },
    { "last_arrival", stats.last_arrival },
    { "log_bytes", stats.log_bytes },
    { "dead_bytes", stats.dead_bytes },
    { "index_bytes", stats.index_bytes },
    { "evicted_until", stats.evicted_until },
    { "damaged_at", stats.damaged_at / G_USEC_PER_SEC },
  };
  json_t *status = json_object ();
  for (size_t i = 0; i < G_N_ELEMENTS (figures); i++)
    json_object_set_new (status, figures[i].name, json_integer ((json_int_t) figures[i].value));
  json_object_set_new (status, "max_size",
                       max_size == MAX_SIZE_NONE ? json_null ()
                                                 : json_integer ((json_int_t) max_size));
  json_object_set_new (status, "kinds", kinds);
  return status;
}
