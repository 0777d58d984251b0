/* The arguments of a `kv` command, checked (kv.h). */
#pragma once

#include "store/event/json-string.h"

typedef enum {
  KV_GET,
  KV_LIST,
  KV_SET,
  KV_DELETE,
  KV_INCREMENT,
  KV_PUSH,
  KV_PULL,
} KvOperation;

/* Everything is borrowed from the arguments, and NULL or 0 where it was not given. */
typedef struct {
  KvOperation operation;
  const char *space, *key, *path, *after;
  json_t *value;
  bool typed;
  int64_t ttl, limit;
} KvRequest;

bool kv_request_parse (const json_t *arguments, KvRequest *out, GError **error);

static inline bool
kv_request_writes (const KvRequest *request)
{
  return request->operation != KV_GET && request->operation != KV_LIST;
}
