/* The images that were decoded last, up to a fixed number of bytes, and the threads that decode
 * more. Main thread only. */
#pragma once

#include <gtk/gtk.h>

typedef struct ImageCache ImageCache;

ImageCache *image_cache_new (void);
void image_cache_free (ImageCache *cache);

/* Borrowed until the next call; NULL if the file at @path is not held at that size. */
GdkTexture *image_cache_find (ImageCache *cache, const char *path, int side);

/* Decodes the file at @path as image_decode() does. One that is not there is G_FILE_ERROR_NOENT. */
void image_cache_load (ImageCache *cache, const char *path, int side, GCancellable *cancellable,
                       GAsyncReadyCallback callback, void *data);

/* Keeps the result in @cache, which is not touched if the load was cancelled. */
GdkTexture *image_cache_load_finish (GAsyncResult *result, GError **error);
