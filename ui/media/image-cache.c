#include "ui/media/image-cache.h"

#include "ui/media/image-decode.h"

enum {
  CACHE_BYTES = 24 << 20,
  DECODERS = 2, /* each may hold an image at its full size for a moment */
};

struct ImageCache {
  GThreadPool *decoders;
  GHashTable *by_key; /* to Entry, which it owns */
  GQueue by_use;      /* the latest first */
  size_t bytes;
};

typedef struct {
  GList link;
  char *key;
  GdkTexture *texture;
} Entry;

typedef struct {
  ImageCache *cache;
  char *path;
  int side;
} Load;

static char *
key_of (const char *path, int side)
{
  return g_strdup_printf ("%d %s", side, path);
}

static size_t
size_of (GdkTexture *texture)
{
  return 1024 + 4 * (size_t) gdk_texture_get_width (texture) * gdk_texture_get_height (texture);
}

static void
entry_free (void *data)
{
  Entry *entry = data;
  g_object_unref (entry->texture);
  g_free (entry->key);
  g_free (entry);
}

static void
load_free (void *data)
{
  g_free (((Load *) data)->path);
  g_free (data);
}

static void
decode (void *item, void *unused G_GNUC_UNUSED)
{
  g_autoptr (GTask) task = item;
  if (g_task_return_error_if_cancelled (task))
    return;

  const Load *load = g_task_get_task_data (task);
  GError *error = NULL;
  GdkTexture *texture = NULL;
  char *contents;
  size_t length;
  if (g_file_get_contents (load->path, &contents, &length, &error)) {
    g_autoptr (GBytes) bytes = g_bytes_new_take (contents, length);
    texture = image_decode (bytes, load->side, &error);
  }
  if (texture != NULL)
    g_task_return_pointer (task, texture, g_object_unref);
  else
    g_task_return_error (task, error);
}

ImageCache *
image_cache_new (void)
{
  ImageCache *cache = g_new0 (ImageCache, 1);
  cache->decoders = g_thread_pool_new_full (decode, NULL, g_object_unref, DECODERS, FALSE, NULL);
  cache->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, entry_free);
  return cache;
}

void
image_cache_free (ImageCache *cache)
{
  g_thread_pool_free (cache->decoders, TRUE, TRUE);
  g_hash_table_unref (cache->by_key);
  g_free (cache);
}

GdkTexture *
image_cache_find (ImageCache *cache, const char *path, int side)
{
  g_autofree char *key = key_of (path, side);
  Entry *entry = g_hash_table_lookup (cache->by_key, key);
  if (entry == NULL)
    return NULL;

  g_queue_unlink (&cache->by_use, &entry->link);
  g_queue_push_head_link (&cache->by_use, &entry->link);
  return entry->texture;
}

static void
keep (ImageCache *cache, const char *path, int side, GdkTexture *texture)
{
  if (size_of (texture) > CACHE_BYTES / 4 || image_cache_find (cache, path, side) != NULL)
    return;

  Entry *entry = g_new (Entry, 1);
  *entry = (Entry){ { .data = entry }, key_of (path, side), g_object_ref (texture) };
  g_hash_table_insert (cache->by_key, entry->key, entry);
  g_queue_push_head_link (&cache->by_use, &entry->link);
  cache->bytes += size_of (texture);

  while (cache->bytes > CACHE_BYTES) {
    Entry *oldest = g_queue_pop_tail_link (&cache->by_use)->data;
    cache->bytes -= size_of (oldest->texture);
    g_hash_table_remove (cache->by_key, oldest->key);
  }
}

void
image_cache_load (ImageCache *cache, const char *path, int side, GCancellable *cancellable,
                  GAsyncReadyCallback callback, void *data)
{
  Load *load = g_new (Load, 1);
  *load = (Load){ cache, g_strdup (path), side };
  GTask *task = g_task_new (NULL, cancellable, callback, data);
  g_task_set_task_data (task, load, load_free);
  g_thread_pool_push (cache->decoders, task, NULL);
}

GdkTexture *
image_cache_load_finish (GAsyncResult *result, GError **error)
{
  const Load *load = g_task_get_task_data (G_TASK (result));
  GdkTexture *texture = g_task_propagate_pointer (G_TASK (result), error);
  if (texture != NULL)
    keep (load->cache, load->path, load->side, texture);
  return texture;
}
