/* A folder of downloaded images, kept under a size by dropping those longest unused. Only files
 * with names of 64 hex digits count as its own. */
#pragma once

#include "relay/net/network.h"

enum {
  MEDIA_MAX_BYTES = 20 << 20, /* of one image */
};

typedef struct MediaCache MediaCache;

/* Touches nothing before the first download. Downloads under way keep it alive. */
MediaCache *media_cache_new (const char *folder);
void media_cache_unref (MediaCache *cache);

typedef struct {
  const char *url;
  NamedBy named_by;
  const char *path;  /* directly in the folder; appears whole or not at all */
  uint64_t size_cap; /* of the folder */
} MediaRequest;

/* Downloads a PNG, JPEG, GIF or WebP image; anything else is ROOST_ERROR_UNSUPPORTED. */
void media_cache_fetch (MediaCache *cache, Network *network, const MediaRequest *request,
                        GCancellable *cancellable, GAsyncReadyCallback callback, void *data);

/* The path. */
char *media_cache_fetch_finish (GAsyncResult *result, GError **error);
