#include "relay/net/media-cache.h"

#include <glib/gstdio.h>

#include "relay/net/http.h"
#include "store/system/disk.h"
#include "store/text/image-format.h"

struct MediaCache {
  char *folder;

  GMutex lock; /* for the rest, and for changing the folder */
  bool is_measured;
  uint64_t size;
};

typedef struct {
  MediaCache *cache;
  char *path;
  uint64_t size_cap;
} Download;

typedef struct {
  char *path;
  uint64_t size;
  int64_t used_at; /* in nanoseconds */
} CachedFile;

MediaCache *
media_cache_new (const char *folder)
{
  MediaCache *cache = g_atomic_rc_box_new0 (MediaCache);
  cache->folder = g_strdup (folder);
  g_mutex_init (&cache->lock);
  return cache;
}

static void
cache_clear (void *data)
{
  MediaCache *cache = data;
  g_free (cache->folder);
  g_mutex_clear (&cache->lock);
}

void
media_cache_unref (MediaCache *cache)
{
  g_atomic_rc_box_release_full (cache, cache_clear);
}

static void
cached_file_clear (void *data)
{
  CachedFile *file = data;
  g_free (file->path);
}

static int
compare_use (const void *a, const void *b)
{
  const CachedFile *first = a;
  const CachedFile *second = b;
  return (first->used_at > second->used_at) - (first->used_at < second->used_at);
}

/* Longest unused first. The reader opens files by itself, so only their access time can tell. */
static GArray *
list_files (const char *folder)
{
  GArray *files = g_array_new (false, false, sizeof (CachedFile));
  g_array_set_clear_func (files, cached_file_clear);

  g_autoptr (GDir) directory = g_dir_open (folder, 0, NULL);
  for (const char *name; directory != NULL && (name = g_dir_read_name (directory)) != NULL;) {
    /* Only the start of the name is looked at, to take in what a crash left half written. */
    Bytes32 hash;
    GStatBuf status;
    g_autofree char *path = g_build_filename (folder, name, NULL);
    if (!bytes32_from_hex (name, strcspn (name, "."), &hash) || g_lstat (path, &status) != 0)
      continue;

    CachedFile file = { g_steal_pointer (&path), (uint64_t) status.st_size,
                        status.st_atim.tv_sec * G_GINT64_CONSTANT (1000000000) +
                            status.st_atim.tv_nsec };
    g_array_append_val (files, file);
  }
  g_array_sort (files, compare_use);
  return files;
}

/* When files must go, a tenth of the cap is freed, so that the folder is seldom listed. */
static void
make_room (MediaCache *cache, uint64_t needed, uint64_t cap)
{
  if (cache->is_measured && cache->size + needed <= cap)
    return;

  g_autoptr (GArray) files = list_files (cache->folder);
  cache->is_measured = true;
  cache->size = 0;
  for (unsigned i = 0; i < files->len; i++)
    cache->size += g_array_index (files, CachedFile, i).size;
  if (cache->size + needed <= cap)
    return;

  for (unsigned i = 0; i < files->len && cache->size + needed > cap - cap / 10; i++) {
    const CachedFile *file = &g_array_index (files, CachedFile, i);
    if (g_unlink (file->path) == 0)
      cache->size -= file->size;
  }
}

static bool
store_image (const Download *download, GBytes *body, GError **error)
{
  if (image_format_of (body) == IMAGE_FORMAT_UNKNOWN)
    return roost_fail (error, ROOST_ERROR_UNSUPPORTED, "not a PNG, JPEG, GIF or WebP image");

  MediaCache *cache = download->cache;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  if (!disk_make_directory (cache->folder, error))
    return false;

  size_t size;
  const char *bytes = g_bytes_get_data (body, &size);
  make_room (cache, size, download->size_cap);
  if (!g_file_set_contents_full (download->path, bytes, (ssize_t) size,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0600, error))
    return false;
  cache->size += size;
  return true;
}

static void *
digest (GBytes *body, void *context, GError **error)
{
  const Download *download = context;
  return store_image (download, body, error) ? g_strdup (download->path) : NULL;
}

static void
download_free (void *data)
{
  Download *download = data;
  media_cache_unref (download->cache);
  g_free (download->path);
  g_free (download);
}

void
media_cache_fetch (MediaCache *cache, Network *network, const MediaRequest *request,
                   GCancellable *cancellable, GAsyncReadyCallback callback, void *data)
{
  Download *download = g_new (Download, 1);
  *download =
      (Download){ g_atomic_rc_box_acquire (cache), g_strdup (request->path), request->size_cap };

  HttpRequest get = {
    .url = request->url,
    .named_by = request->named_by,
    .accept = "image/webp,image/png,image/jpeg,image/gif",
    .max_bytes = MIN (MEDIA_MAX_BYTES, request->size_cap),
    .follow_redirects = true,
    .digest = digest,
    .free_result = g_free,
    .context = download,
    .free_context = download_free,
  };
  http_get (network, &get, cancellable, callback, data);
}

char *
media_cache_fetch_finish (GAsyncResult *result, GError **error)
{
  return http_get_finish (result, error);
}
