#include "store/state/kv.h"

#include "store/state/document.h"
#include "store/state/kv-request.h"

enum {
  /* JSON may spell a byte with six, and an answer has to fit in a message. */
  KV_MAX_VALUE_BYTES = 512 << 10,
  PAGE_BYTES = 512 << 10,
  ENTRY_OVERHEAD = 16,
};

/* One key, while an operation works on it. */
typedef struct {
  const KvRequest *request;
  StateTxn *txn;
  StateEntry entry;
  json_t *document; /* the value as JSON; NULL if there is none or the operation needs none */
} Edit;

static void
edit_clear (Edit *edit)
{
  json_decref (edit->document);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Edit, edit_clear)

static json_t *
with_expiry (json_t *result, const StateEntry *entry)
{
  if (entry->expires_at != STATE_NEVER_EXPIRES)
    json_object_set_new (result, "expires_at", json_integer (entry->expires_at));
  return result;
}

/* A new reference to the request's value, as it goes into a document. */
static json_t *
given_value (const KvRequest *request)
{
  json_t *spelled = NULL;
  if (request->typed && json_is_string (request->value))
    spelled = json_parse (json_string_text (request->value), NULL);
  return spelled != NULL ? spelled : json_deep_copy (request->value);
}

static bool
load_document (Edit *edit, GError **error)
{
  if (edit->entry.value.data == NULL)
    return true;
  edit->document = json_parse (edit->entry.value, NULL);
  return edit->document != NULL ||
         roost_fail (error, ROOST_ERROR_INVALID, "the stored value is plain text, not JSON");
}

static bool
save_text (Edit *edit, Text text, int64_t expires_at, GError **error)
{
  const KvRequest *request = edit->request;
  if (text.length > KV_MAX_VALUE_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a value has at most %d bytes",
                       KV_MAX_VALUE_BYTES);
  if (request->ttl > 0)
    expires_at = state_txn_get_time (edit->txn) + request->ttl;
  return state_txn_set (edit->txn, request->space, request->key, text, expires_at, error);
}

/* Puts @value at the path, or removes what is there. The key keeps its expiry. */
static bool
save_at_path (Edit *edit, json_t *value, GError **error)
{
  if (!document_set (&edit->document, edit->request->path, value, error))
    return false;
  g_autofree char *text = document_write (edit->document, error);
  return text != NULL && save_text (edit, text_of (text), edit->entry.expires_at, error);
}

static json_t *
run_get (Edit *edit, json_t *target)
{
  json_t *value = json_incref (target);
  if (edit->request->path == NULL && edit->entry.value.data != NULL)
    value = json_string_from_text (edit->entry.value);
  return with_expiry (json_pack ("{sb so?}", "found", value != NULL, "value", value), &edit->entry);
}

static json_t *
run_set (Edit *edit, GError **error)
{
  const KvRequest *request = edit->request;
  if (request->path == NULL) {
    edit->entry.expires_at = STATE_NEVER_EXPIRES;
    if (json_is_string (request->value))
      return save_text (edit, json_string_text (request->value), STATE_NEVER_EXPIRES, error)
                 ? json_object ()
                 : NULL;
  }
  g_autoptr (json_t) value = given_value (request);
  return save_at_path (edit, value, error) ? json_object () : NULL;
}

static json_t *
run_delete (Edit *edit, const json_t *target, GError **error)
{
  const KvRequest *request = edit->request;
  bool found = request->path != NULL ? target != NULL : edit->entry.value.data != NULL;
  if (found &&
      !(request->path != NULL ? save_at_path (edit, NULL, error)
                              : state_txn_delete (edit->txn, request->space, request->key, error)))
    return NULL;
  return json_pack ("{sb}", "found", found);
}

/* NULL on overflow. */
static json_t *
add_numbers (const json_t *a, const json_t *b)
{
  if (json_is_real (a) || json_is_real (b))
    return json_real (json_number_value (a) + json_number_value (b));
  json_int_t sum;
  return __builtin_add_overflow (json_integer_value (a), json_integer_value (b), &sum)
             ? NULL
             : json_integer (sum);
}

static json_t *
run_increment (Edit *edit, const json_t *target, GError **error)
{
  g_autoptr (json_t) step =
      edit->request->value != NULL ? given_value (edit->request) : json_integer (1);
  if (!json_is_number (step) || (target != NULL && !json_is_number (target))) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the %s is not a number",
                     json_is_number (step) ? "stored value" : "amount to add");
    return NULL;
  }
  g_autoptr (json_t) sum = add_numbers (target, step);
  if (sum == NULL) {
    roost_set_error (error, ROOST_ERROR_LIMIT, "the sum does not fit in 64 bits");
    return NULL;
  }
  return save_at_path (edit, sum, error) ? json_pack ("{sO}", "value", sum) : NULL;
}

static json_t *
as_list (json_t *target, GError **error)
{
  if (target == NULL || json_is_array (target))
    return target != NULL ? json_incref (target) : json_array ();
  roost_set_error (error, ROOST_ERROR_INVALID, "the stored value is not a list");
  return NULL;
}

static json_t *
run_push (Edit *edit, json_t *target, GError **error)
{
  g_autoptr (json_t) list = as_list (target, error);
  if (list == NULL)
    return NULL;
  json_array_append_new (list, given_value (edit->request));
  if (!save_at_path (edit, list, error))
    return NULL;
  return json_pack ("{sI}", "length", (json_int_t) json_array_size (list));
}

static json_t *
run_pull (Edit *edit, json_t *target, GError **error)
{
  g_autoptr (json_t) list = as_list (target, error);
  if (list == NULL)
    return NULL;

  bool by_value = edit->request->value != NULL;
  g_autoptr (json_t) item =
      by_value ? given_value (edit->request) : json_incref (json_array_get (list, 0));
  g_autoptr (json_t) rest = json_array ();
  for (size_t i = by_value ? 0 : 1; i < json_array_size (list); i++)
    if (!by_value || !json_equal (json_array_get (list, i), item))
      json_array_append (rest, json_array_get (list, i));

  bool found = json_array_size (rest) < json_array_size (list);
  if (found && !save_at_path (edit, rest, error))
    return NULL;
  return json_pack ("{sb sO? sI}", "found", found, "value", found ? item : NULL, "length",
                    (json_int_t) json_array_size (rest));
}

static json_t *
run_on_key (StateTxn *txn, const KvRequest *request, GError **error)
{
  g_auto (Edit) edit = { .request = request, .txn = txn };
  KvOperation operation = request->operation;
  bool needs_document = request->path != NULL || operation == KV_INCREMENT ||
                        operation == KV_PUSH || operation == KV_PULL;
  if (!state_txn_get (txn, request->space, request->key, &edit.entry, error) ||
      (needs_document && !load_document (&edit, error)))
    return NULL;

  json_t *target = document_get (edit.document, request->path);
  switch (operation) {
  case KV_SET:
    return run_set (&edit, error);
  case KV_DELETE:
    return run_delete (&edit, target, error);
  case KV_INCREMENT:
    return run_increment (&edit, target, error);
  case KV_PUSH:
    return run_push (&edit, target, error);
  case KV_PULL:
    return run_pull (&edit, target, error);
  default:
    return run_get (&edit, target);
  }
}

typedef struct {
  const KvRequest *request;
  Text prefix;
  json_t *entries;
  size_t bytes;
  bool more;
} Page;

static bool
begins_with (Text text, Text prefix)
{
  return text.length >= prefix.length && memcmp (text.data, prefix.data, prefix.length) == 0;
}

static bool
add_to_page (const StateEntry *entry, void *data)
{
  Page *page = data;
  const char *after = page->request->after;
  if (!begins_with (entry->key, page->prefix))
    return begins_with (
        entry->key, (Text){ page->prefix.data, MIN (page->prefix.length, STATE_ORDERED_BYTES) });
  if (after != NULL && entry->key.length == strlen (after) &&
      begins_with (entry->key, text_of (after)))
    return true;

  size_t count = json_array_size (page->entries);
  page->bytes += entry->key.length + entry->value.length + ENTRY_OVERHEAD;
  page->more = count > 0 && (page->bytes > PAGE_BYTES || count == (size_t) page->request->limit);
  if (page->more)
    return false;
  json_t *item = json_pack ("{so so}", "key", json_string_from_text (entry->key), "value",
                            json_string_from_text (entry->value));
  json_array_append_new (page->entries, with_expiry (item, entry));
  return true;
}

static json_t *
list_entries (StateTxn *txn, const KvRequest *request, GError **error)
{
  g_autoptr (json_t) entries = json_array ();
  Page page = { request, text_of (request->key != NULL ? request->key : ""), entries, 0, false };
  g_autofree char *start = g_strndup (page.prefix.data, STATE_ORDERED_BYTES);
  const char *from = g_strcmp0 (request->after, start) > 0 ? request->after : start;
  if (!state_txn_foreach (txn, request->space, from, add_to_page, &page, error))
    return NULL;
  return json_pack ("{sO sb}", "entries", entries, "more", page.more);
}

static json_t *
list_namespaces (StateTxn *txn, GError **error)
{
  g_autoptr (GPtrArray) names = state_txn_list_namespaces (txn, error);
  if (names == NULL)
    return NULL;
  json_t *list = json_array ();
  for (unsigned i = 0; i < names->len; i++)
    json_array_append_new (list, json_string_from_text (text_of (names->pdata[i])));
  return json_pack ("{so}", "namespaces", list);
}

json_t *
kv_run (State *state, const json_t *arguments, GError **error)
{
  KvRequest request;
  if (!kv_request_parse (arguments, &request, error))
    return NULL;
  bool writes = kv_request_writes (&request);
  g_autoptr (StateTxn) txn =
      writes ? state_begin_write (state, error) : state_begin_read (state, error);
  if (txn == NULL)
    return NULL;

  if (request.operation == KV_LIST)
    return request.space != NULL ? list_entries (txn, &request, error)
                                 : list_namespaces (txn, error);
  g_autoptr (json_t) result = run_on_key (txn, &request, error);
  if (result == NULL || (writes && !state_txn_commit (txn, error)))
    return NULL;
  return g_steal_pointer (&result);
}
