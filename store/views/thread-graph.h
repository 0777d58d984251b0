/* Gathering the notes of a thread, for thread.c to lay out. */
#pragma once

#include <gio/gio.h>

#include "store/store.h"
#include "store/text/pointer.h"

typedef struct GraphNode GraphNode;

/* Parents never form a cycle. */
struct GraphNode {
  Bytes32 key;        /* the event's id, or the hash of an address at which nothing is held */
  const Event *event; /* NULL if it is not held */
  Pointer pointer;
  GraphNode *parent;
  GPtrArray *replies; /* of GraphNode, in no order; NULL for none */
  bool is_settled;    /* its ancestors are all known */
  bool is_member;     /* it descends from the root */
};

typedef struct {
  GHashTable *nodes; /* owns them */
  GraphNode *root;
  GraphNode *focus;
} ThreadGraph;

/* @graph starts as zeros, and is to be cleared after a failure too. */
bool thread_graph_load (ThreadGraph *graph, Snapshot *snapshot, const Pointer *focus,
                        GCancellable *cancellable, GError **error);

void thread_graph_clear (ThreadGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThreadGraph, thread_graph_clear)
