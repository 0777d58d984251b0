#include "daemon/commands/call-group.h"

struct CallGroup {
  GHashTable *table; /* NULL once the group is cancelled */
  char *key;
  GPtrArray *calls;
  GCancellable *cancellable;
};

GHashTable *
call_group_table_new (void)
{
  return g_hash_table_new (g_str_hash, g_str_equal);
}

static Call *
take_call (CallGroup *group, unsigned index)
{
  Call *call = g_ptr_array_steal_index (group->calls, index);
  g_signal_handlers_disconnect_by_data (call_get_cancellable (call), group);
  if (group->calls->len == 0)
    g_hash_table_remove (g_steal_pointer (&group->table), group->key);
  return call;
}

static void
on_cancelled (GCancellable *cancellable, void *data)
{
  CallGroup *group = data;
  for (unsigned i = group->calls->len; i-- > 0;)
    if (call_get_cancellable (group->calls->pdata[i]) == cancellable)
      call_fail (take_call (group, i), g_error_new (G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled"));

  if (group->calls->len == 0)
    g_cancellable_cancel (group->cancellable);
}

CallGroup *
call_group_join (GHashTable *table, const char *key, Call *call)
{
  CallGroup *group = g_hash_table_lookup (table, key);
  bool is_new = group == NULL;
  if (is_new) {
    group = g_new (CallGroup, 1);
    *group = (CallGroup){ table, g_strdup (key), g_ptr_array_new (), g_cancellable_new () };
    g_hash_table_insert (table, group->key, group);
  }

  g_ptr_array_add (group->calls, call);
  g_signal_connect (call_get_cancellable (call), "cancelled", G_CALLBACK (on_cancelled), group);
  return is_new ? group : NULL;
}

GCancellable *
call_group_get_cancellable (const CallGroup *group)
{
  return group->cancellable;
}

void
call_group_finish (CallGroup *group, json_t *result, const GError *error)
{
  while (group->calls->len > 0) {
    Call *call = take_call (group, 0);
    if (result != NULL)
      call_reply (call, json_incref (result));
    else
      call_fail (call, g_error_copy (error));
  }

  json_decref (result);
  g_free (group->key);
  g_ptr_array_unref (group->calls);
  g_object_unref (group->cancellable);
  g_free (group);
}
