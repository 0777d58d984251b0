/* First climb from the focus to the root. Then ask, round by round, what tags the members found so
 * far, and climb from each answer until it meets a known node. Most replies tag the root and come
 * in the first round; the later ones find those that tag only their parent. */
#include "store/views/thread-graph.h"

#include "store/event/kinds.h"
#include "store/verify/sha256.h"
#include "store/views/lookup.h"
#include "store/views/note.h"

enum {
  IDS_PER_QUERY = 64,
};

static const uint16_t reply_kinds[] = { KIND_NOTE, KIND_COMMENT };

typedef struct {
  ThreadGraph *graph;
  Snapshot *snapshot;
  GCancellable *cancellable;
  GArray *member_ids; /* EventId, in the order found */
  GPtrArray *chain;   /* the new nodes of one climb, lowest first */
  GError *error;
} Gathering;

static void
node_free (void *data)
{
  GraphNode *node = data;
  g_clear_pointer (&node->replies, g_ptr_array_unref);
  g_free (node);
}

static GraphNode *
add_node (Gathering *gathering, const Bytes32 *key, const Event *event, const Pointer *pointer)
{
  GraphNode *node = g_new (GraphNode, 1);
  *node = (GraphNode){ .key = *key, .event = event, .pointer = *pointer };
  g_hash_table_insert (gathering->graph->nodes, &node->key, node);
  return node;
}

static Bytes32
hash_address (const Pointer *pointer)
{
  Address address = pointer_get_address (pointer);
  g_autoptr (GString) text = g_string_new (NULL);
  address_append (&address, text);

  return sha256 (text->str, text->len);
}

/* The node for @pointer, new or known; NULL after a failure. */
static GraphNode *
get_node (Gathering *gathering, const Pointer *pointer)
{
  GHashTable *nodes = gathering->graph->nodes;
  bool is_id = pointer->type == POINTER_EVENT;
  GraphNode *node = is_id ? g_hash_table_lookup (nodes, &pointer->id) : NULL;
  if (node != NULL)
    return node;

  const Event *event = NULL;
  if (!note_find (gathering->snapshot, pointer, &event, &gathering->error))
    return NULL;
  Bytes32 key = is_id ? pointer->id : event != NULL ? event->id : hash_address (pointer);
  node = is_id ? NULL : g_hash_table_lookup (nodes, &key);
  return node != NULL ? node : add_node (gathering, &key, event, pointer);
}

/* Links the chain from its top down, below @anchor, which is settled or NULL. */
static void
settle_chain (Gathering *gathering, GraphNode *anchor)
{
  for (size_t i = gathering->chain->len; i-- > 0;) {
    GraphNode *node = gathering->chain->pdata[i];
    if (gathering->graph->root == NULL)
      gathering->graph->root = node;
    node->parent = anchor;
    node->is_settled = true;
    node->is_member = anchor != NULL ? anchor->is_member : node == gathering->graph->root;

    if (node->is_member && (node->event != NULL || node->pointer.type == POINTER_EVENT))
      g_array_append_val (gathering->member_ids, node->key);
    if (anchor != NULL) {
      if (anchor->replies == NULL)
        anchor->replies = g_ptr_array_new ();
      g_ptr_array_add (anchor->replies, node);
    }
    anchor = node;
  }
}

/* A missing note cannot name its parent, so it takes the root that was last named below it. Such a
 * claim may point back into the chain, which then ends there. */
static bool
climb (Gathering *gathering, GraphNode *node)
{
  g_ptr_array_set_size (gathering->chain, 0);
  Pointer root = { 0 };
  while (!node->is_settled && node->parent == NULL) {
    g_ptr_array_add (gathering->chain, node);
    node->parent = node; /* marks it as part of this chain, until it is settled */

    Pointer above = root;
    if (node->event != NULL) {
      NoteAncestry ancestry = note_ancestry (node->event);
      above = ancestry.parent;
      if (!pointer_equal (&ancestry.root, &ancestry.parent))
        root = ancestry.root;
    }
    if (above.type == POINTER_NONE)
      break;
    node = get_node (gathering, &above);
    if (node == NULL)
      return false;
  }
  settle_chain (gathering, node->is_settled ? node : NULL);
  return true;
}

static bool
add_answer (const Event *event, void *data)
{
  Gathering *gathering = data;
  if (g_hash_table_contains (gathering->graph->nodes, &event->id))
    return true;
  Pointer pointer = pointer_to_event (&event->id);
  return climb (gathering, add_node (gathering, &event->id, event, &pointer));
}

static bool
add_answers (Gathering *gathering, Filter *filter, GError **error)
{
  g_autoptr (Query) query = query_new (&filter, 1);
  return query_foreach_cancellable (query, gathering->snapshot, gathering->cancellable, add_answer,
                                    gathering, error) &&
         gathering->error == NULL;
}

static bool
add_answers_to (Gathering *gathering, Pointer pointer, bool as_root, GError **error)
{
  g_autoptr (Filter) filter = lookup_filter_new (reply_kinds);
  lookup_set_tag (filter, &pointer, as_root);
  return add_answers (gathering, filter, error);
}

/* The tags that only the root can be named by: `E`, and `a` and `A` if it has an address. */
static bool
add_answers_to_root (Gathering *gathering, GError **error)
{
  const GraphNode *root = gathering->graph->root;
  if (!add_answers_to (gathering, pointer_to_event (&root->key), true, error))
    return false;

  Hex32 scratch;
  Address address;
  Pointer pointer = root->pointer;
  if (root->event != NULL && event_address (root->event, &scratch, &address))
    pointer = pointer_to_address (&address);
  return pointer.type != POINTER_ADDRESS || (add_answers_to (gathering, pointer, true, error) &&
                                             add_answers_to (gathering, pointer, false, error));
}

static bool
gather (Gathering *gathering, const Pointer *focus, GError **error)
{
  gathering->graph->focus = get_node (gathering, focus);
  if (gathering->graph->focus == NULL || !climb (gathering, gathering->graph->focus) ||
      !add_answers_to_root (gathering, error))
    return false;

  for (size_t asked = 0; asked < gathering->member_ids->len;) {
    size_t count = MIN (gathering->member_ids->len - asked, IDS_PER_QUERY);
    g_autoptr (Filter) filter = lookup_filter_new (reply_kinds);
    filter_set_tag_keys (filter, 'e', &g_array_index (gathering->member_ids, EventId, asked),
                         count);
    asked += count;
    if (!add_answers (gathering, filter, error))
      return false;
  }
  return true;
}

bool
thread_graph_load (ThreadGraph *graph, Snapshot *snapshot, const Pointer *focus,
                   GCancellable *cancellable, GError **error)
{
  graph->nodes = g_hash_table_new_full (bytes32_table_hash, bytes32_table_equal, NULL, node_free);
  g_autoptr (GArray) member_ids = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GPtrArray) chain = g_ptr_array_new ();
  Gathering gathering = { graph, snapshot, cancellable, member_ids, chain, NULL };

  bool done = gather (&gathering, focus, error);
  if (gathering.error != NULL)
    g_propagate_error (error, gathering.error);
  return done;
}

void
thread_graph_clear (ThreadGraph *graph)
{
  g_clear_pointer (&graph->nodes, g_hash_table_unref);
}
