/* "Try the sample": runs roost-sample, which opens a reader of its own on a scratch store. */
#pragma once

#include <gio/gio.h>

/* @ended gets NULL if the sample ran and was closed. It may be called before this returns, and is
 * not called once @cancellable is cancelled, which leaves the sample running. */
void sample_run (GCancellable *cancellable, void (*ended) (const GError *error, void *data),
                 void *data);
