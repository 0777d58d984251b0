/* HTTP GET under the network's policy, on a few worker threads. The newest request goes first. */
#pragma once

#include "relay/net/network.h"
#include "store/event/json-string.h"

/* Runs on the worker, so it may block. Makes the result from the body of a 200 answer. */
typedef void *(*HttpDigest) (GBytes *body, void *context, GError **error);

typedef struct {
  const char *url;
  NamedBy named_by;
  const char *accept;
  size_t max_bytes; /* of the body, once decompressed */
  bool follow_redirects;

  HttpDigest digest;
  GDestroyNotify free_result;
  void *context;               /* taken over */
  GDestroyNotify free_context; /* may be NULL */
} HttpRequest;

/* Copies @request. Once @cancellable is cancelled, the result is always G_IO_ERROR_CANCELLED. */
void http_get (Network *network, const HttpRequest *request, GCancellable *cancellable,
               GAsyncReadyCallback callback, void *data);

/* What the digest made. HTTP 404 is ROOST_ERROR_NOT_FOUND; an unknown host is not. */
void *http_get_finish (GAsyncResult *result, GError **error);

/* For digests: @body as a JSON object. */
json_t *http_parse_object (GBytes *body, GError **error);
