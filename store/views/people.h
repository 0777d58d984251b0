/* Finding people by any part of their name. */
#pragma once

#include <gio/gio.h>

#include "store/views/profile.h"
#include "store/views/viewer.h"

/* At most @limit profiles (Profile *) whose name, display name or NIP-05 address holds each of
 * @words, whatever its case and accents. Follows come first; then, within each group, whole names
 * before beginnings of names before other parts. Muted people are left out. @cancellable may be
 * NULL. */
GPtrArray *people_search (const Viewer *viewer, Snapshot *snapshot, const char *words, size_t limit,
                          GCancellable *cancellable, GError **error);
