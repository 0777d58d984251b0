#include "store/views/thread.h"
#include "tests/unit/views/world.h"

static Thread *
load (World *world, const EventId *id)
{
  g_autoptr (GError) error = NULL;
  Pointer focus = pointer_to_event (id);
  Thread *thread = thread_load (world->viewer, world->snapshot, &focus, NULL, &error);
  g_assert_no_error (error);
  return thread;
}

/* Each node is its depth and its content, with ? for a missing note, ~ if muted and * in focus. */
static void
assert_shape (World *world, const EventId *id, const char *expected)
{
  world_look (world);
  g_autoptr (Thread) thread = load (world, id);
  g_autoptr (GString) shape = g_string_new (NULL);
  for (size_t i = 0; i < thread->count; i++) {
    const ThreadNode *node = &thread->nodes[i];
    g_string_append_printf (shape, "%s%u%s%s%s", i > 0 ? " " : "", node->depth,
                            node->event != NULL ? node->event->body : "?", node->muted ? "~" : "",
                            i == thread->focus ? "*" : "");
    size_t end = i + 1;
    while (end < thread->count && thread->nodes[end].depth > node->depth)
      end++;
    g_assert_cmpuint (node->descendants, ==, end - i - 1);
    if (i > 0)
      g_assert_cmpuint (thread->nodes[node->parent].depth + 1, ==, node->depth);
  }
  g_assert_cmpstr (shape->str, ==, expected);
}

#define MARKED "[['e','%s','','root'],['e','%s','','reply']]"

static void
test_tree (void)
{
  g_autoptr (World) world = world_new ();
  const Event *root = world_add (world, KIND_NOTE, 1, 10, "root", NULL);
  const Event *b = world_add (world, KIND_NOTE, 2, 12, "b", "[['e','%s','','root']]", ID (root));
  const Event *a =
      world_add (world, KIND_COMMENT, 3, 11, "a", "[['E','%s'],['e','%s']]", ID (root), ID (root));
  world_add (world, KIND_COMMENT, 3, 20, "a1", "[['E','%s'],['e','%s']]", ID (root), ID (a));
  const Event *b1 = world_add (world, KIND_NOTE, 1, 13, "b1", "[['e','%s']]", ID (b));
  const Event *b2 = world_add (world, KIND_NOTE, 4, 14, "b2", "[['e','%s']]", ID (b1));
  const Event *quote =
      world_add (world, KIND_NOTE, 1, 15, "quote", "[['e','%s','','mention']]", ID (root));
  world_add (world, KIND_NOTE, 1, 16, "elsewhere", "[['e','%s'],['e','%s'],['e','%s']]", ID (quote),
             ID (b), ID (quote));
  const Event *like = world_add (world, KIND_REACTION, 1, 17, "+", "[['e','%s']]", ID (a));

  assert_shape (world, &root->id, "0root* 1a 2a1 1b 2b1 3b2");
  assert_shape (world, &b2->id, "0root 1a 2a1 1b 2b1 3b2*");
  assert_shape (world, &like->id, "0root 1a* 2a1 1b 2b1 3b2");

  world_list (world, STATE_LIST_MUTED_THREADS, ID (root));
  world_list (world, STATE_LIST_MUTED_PEOPLE, KEY (2));
  world_list (world, STATE_LIST_MUTED_PEOPLE, KEY (3));
  assert_shape (world, &b1->id, "0root 1b~ 2b1* 3b2");
  assert_shape (world, &a->id, "0root 1a* 1b~ 2b1 3b2");
}

static void
test_missing_notes_fill_in (void)
{
  g_autoptr (World) world = world_new ();
  const Event *root = world_draft (world, KIND_NOTE, 1, 10, "root", NULL);
  const Event *a = world_draft (world, KIND_NOTE, 2, 11, "a", "[['e','%s']]", ID (root));
  assert_shape (world, &root->id, "0?*");

  const Event *b = world_add (world, KIND_NOTE, 3, 12, "b", MARKED, ID (root), ID (a));
  world_add (world, KIND_NOTE, 3, 13, "c", "[['e','%s']]", ID (a));
  assert_shape (world, &b->id, "0? 1? 2b* 2c");
  world_store (world, root);
  assert_shape (world, &root->id, "0root* 1? 2b 2c");
  world_store (world, a);
  assert_shape (world, &root->id, "0root* 1a 2b 2c");
  world_add (world, KIND_DELETION, 2, 20, "", "[['e','%s']]", ID (a));
  assert_shape (world, &root->id, "0root* 1? 2b 2c");
}

static void
test_article (void)
{
  g_autoptr (World) world = world_new ();
  g_autofree char *address = g_strdup_printf ("30023:%s:x", KEY (1));
  const Event *a =
      world_add (world, KIND_COMMENT, 2, 11, "a",
                 "[['A','%s'],['a','%s'],['e','%s'],['k','30023']]", address, address, ABSENT (1));
  world_add (world, KIND_COMMENT, 2, 12, "a1", "[['A','%s'],['e','%s']]", address, ID (a));
  world_add (world, KIND_NOTE, 2, 13, "b", "[['a','%s','','root']]", address);
  assert_shape (world, &a->id, "0? 1a* 2a1 1b");
  const Event *article = world_add (world, KIND_ARTICLE, 1, 20, "article", "[['d','x']]");
  assert_shape (world, &article->id, "0article* 1a 2a1 1b");
}

static void
test_claims_that_form_cycles (void)
{
  g_autoptr (World) world = world_new ();
  const Event *a = world_add (world, KIND_NOTE, 1, 10, "a", MARKED, ABSENT (1), ABSENT (2));
  world_add (world, KIND_NOTE, 1, 11, "b", MARKED, ABSENT (2), ABSENT (1));
  assert_shape (world, &a->id, "0? 1b 1? 2a*");

  const Event *c = world_add (world, KIND_NOTE, 1, 12, "c", "[['e','%s']]", ABSENT (3));
  const Event *d = world_add (world, KIND_NOTE, 1, 13, "d", "[['e','%s']]", ID (c));
  const Event *e = world_add (world, KIND_NOTE, 1, 14, "e", MARKED, ID (c), ID (d));
  assert_shape (world, &e->id, "0? 1c 2d 3e*");
}

static void
test_deep_and_wide (void)
{
  const unsigned size = g_getenv ("ROOST_TEST_LONG") != NULL ? 20000 : 2000;
  g_autoptr (World) world = world_new ();
  const Event *root = world_add (world, KIND_NOTE, 1, 1, "", NULL), *last = root;
  for (unsigned i = 0; i < size; i++) {
    last = world_add (world, KIND_NOTE, 1, 2, "", "[['e','%s']]", ID (last));
    world_add (world, KIND_NOTE, 2, 3 + i, "", "[['e','%s']]", ID (root));
  }
  world_look (world);

  g_autoptr (Thread) from_top = load (world, &root->id);
  g_autoptr (Thread) from_bottom = load (world, &last->id);
  g_assert_cmpuint (from_top->count, ==, 2 * size + 1);
  g_assert_cmpuint (from_bottom->count, ==, 2 * size + 1);
  g_assert_cmpuint (from_bottom->nodes[from_bottom->focus].depth, ==, size);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/thread/tree", test_tree);
  g_test_add_func ("/thread/missing-notes-fill-in", test_missing_notes_fill_in);
  g_test_add_func ("/thread/article", test_article);
  g_test_add_func ("/thread/claims-that-form-cycles", test_claims_that_form_cycles);
  g_test_add_func ("/thread/deep-and-wide", test_deep_and_wide);
  return g_test_run ();
}
