/* A whole conversation as a tree (NIP-10 and NIP-22), laid out in reading order. */
#pragma once

#include <gio/gio.h>

#include "store/views/viewer.h"

#define THREAD_NO_PARENT UINT32_MAX

typedef struct {
  const Event *event; /* NULL for a note that is not held, or is deleted or expired */
  Pointer pointer;    /* what the node is; for a missing note, with the hints of a reply to it */
  uint32_t parent;    /* an index into the nodes */
  uint32_t depth;
  uint32_t descendants; /* they follow this node directly */
  bool muted;           /* kept only because it leads to the focus or to a reply that is not */
} ThreadNode;

/* Depth first: the root, then each reply followed by its own replies, oldest first. A missing note
 * hangs from the root that its replies name. The nodes borrow from the snapshot, and from the
 * reference that was asked for. */
typedef struct {
  ThreadNode *nodes;
  size_t count; /* at least 1 */
  size_t focus; /* the index of the note that was asked for */
} Thread;

/* The thread around @focus, an event or an address, which need not be held. For a repost or a
 * reaction it is the thread of its target. @cancellable may be NULL. */
Thread *thread_load (const Viewer *viewer, Snapshot *snapshot, const Pointer *focus,
                     GCancellable *cancellable, GError **error);
void thread_free (Thread *thread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Thread, thread_free)
