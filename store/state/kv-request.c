#include "store/state/kv-request.h"

#include "store/event/json-string.h"
#include "store/state/state.h"

typedef struct {
  const char *name;
  const char *const required[4];
  const char *const optional[5];
} Syntax;

static const Syntax syntaxes[] = {
  [KV_GET] = { "get", { "namespace", "key" }, { "path" } },
  [KV_LIST] = { "list", { NULL }, { "namespace", "key", "after", "limit" } },
  [KV_SET] = { "set", { "namespace", "key", "value" }, { "path", "ttl" } },
  [KV_DELETE] = { "del", { "namespace", "key" }, { "path" } },
  [KV_INCREMENT] = { "incr", { "namespace", "key" }, { "value", "path", "ttl" } },
  [KV_PUSH] = { "push", { "namespace", "key", "value" }, { "path", "ttl" } },
  [KV_PULL] = { "pull", { "namespace", "key" }, { "value", "path", "ttl" } },
};

static bool
read_operation (const json_t *arguments, KvOperation *out, GError **error)
{
  const char *name = json_string_value (json_object_get (arguments, "op"));
  for (size_t i = 0; i < G_N_ELEMENTS (syntaxes); i++) {
    if (g_strcmp0 (name, syntaxes[i].name) == 0) {
      *out = (KvOperation) i;
      return true;
    }
  }
  return roost_fail (error, ROOST_ERROR_INVALID,
                     "op must be get, set, del, list, incr, push or pull");
}

static bool
check_names (const json_t *arguments, const Syntax *syntax, GError **error)
{
  for (const char *const *name = syntax->required; *name != NULL; name++)
    if (json_object_get (arguments, *name) == NULL)
      return roost_fail (error, ROOST_ERROR_INVALID, "%s needs a %s", syntax->name, *name);

  const char *name;
  json_t *value;
  json_object_foreach ((json_t *) arguments, name, value) {
    if (!g_str_equal (name, "op") && !g_str_equal (name, "typed") &&
        !g_strv_contains (syntax->required, name) && !g_strv_contains (syntax->optional, name))
      return roost_fail (error, ROOST_ERROR_INVALID, "%s takes no %s", syntax->name, name);
  }
  return true;
}

static bool
read_string (const json_t *arguments, const char *name, const char **out, GError **error)
{
  const json_t *value = json_object_get (arguments, name);
  *out = json_string_chars (value);
  if (value != NULL && *out == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s must be a string without NUL", name);
  return true;
}

static bool
read_count (const json_t *arguments, const char *name, int64_t *out, GError **error)
{
  const json_t *value = json_object_get (arguments, name);
  *out = json_integer_value (value);
  if (value != NULL && (*out < 1 || *out > UINT32_MAX))
    return roost_fail (error, ROOST_ERROR_INVALID, "%s must be a whole number from 1 to %u", name,
                       UINT32_MAX);
  return true;
}

bool
kv_request_parse (const json_t *arguments, KvRequest *out, GError **error)
{
  *out = (KvRequest){
    .value = json_object_get (arguments, "value"),
    .typed = json_is_true (json_object_get (arguments, "typed")),
  };
  if (!read_operation (arguments, &out->operation, error) ||
      !check_names (arguments, &syntaxes[out->operation], error) ||
      !read_string (arguments, "namespace", &out->space, error) ||
      !read_string (arguments, "key", &out->key, error) ||
      !read_string (arguments, "path", &out->path, error) ||
      !read_string (arguments, "after", &out->after, error) ||
      !read_count (arguments, "ttl", &out->ttl, error) ||
      !read_count (arguments, "limit", &out->limit, error))
    return false;

  if (kv_request_writes (out) && g_str_has_prefix (out->space, STATE_OWN_PREFIX))
    return roost_fail (error, ROOST_ERROR_DENIED,
                       "namespaces that begin with \"" STATE_OWN_PREFIX
                       "\" are Roost's own, and can only be read");
  return true;
}
