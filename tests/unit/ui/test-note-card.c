#include "ui/model/note-card.h"

#include "store/event/kinds.h"
#include "store/state/lists.h"
#include "tests/support/support.h"

typedef struct {
  ScratchStore *scratch;
  State *state;
  GPtrArray *events;
} World;

static World
world_new (void)
{
  ScratchStore *scratch = scratch_store_new ();
  return (World){ scratch, state_open (scratch->directory, NULL),
                  g_ptr_array_new_with_free_func ((GDestroyNotify) event_free) };
}

static void
world_clear (World *world)
{
  g_ptr_array_unref (world->events);
  state_unref (world->state);
  scratch_store_free (world->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (World, world_clear)

static const Event *
add (World *world, Event *event)
{
  scratch_store_add (world->scratch, event);
  g_ptr_array_add (world->events, event);
  return event;
}

/* With @search, the card is a row of its results. */
static NoteCard *
load (World *world, const Event *event, const char *search)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  g_autoptr (Viewer) viewer = viewer_load (world->state, snapshot, NULL, NULL);
  g_autoptr (Timeline) timeline =
      search != NULL ? timeline_new_search (viewer, search, NULL) : NULL;
  Pointer pointer = pointer_to_event (&event->id);
  NoteCardOptions options = { viewer, timeline, NOTE_LENGTH_FOLDED, false };
  NoteCard *card = note_card_load (snapshot, &pointer, &options, &error);
  g_assert_no_error (error);
  return card;
}

static const Event *
add_quote_of (World *world, const Event *quoted)
{
  g_autofree char *code = reference_encode_note (&quoted->id);
  g_autofree char *content = g_strconcat ("see nostr:", code, NULL);
  return add (world, test_event (KIND_NOTE, 2, 200, content, NULL));
}

static void
test_parts (void)
{
  g_auto (World) world = world_new ();
  add (&world, test_event (KIND_PROFILE, 1, 50, "{\"name\":\"<Ann>\"}", NULL));
  const Event *root = add (&world, test_event (KIND_NOTE, 1, 100, "root", NULL));
  g_autofree char *npub = reference_encode_npub (test_pubkey (1));
  g_autofree char *content = g_strdup_printf ("nostr:%s https://x.invalid/a.png", npub);
  const Event *reply =
      add (&world,
           test_event (KIND_NOTE, 2, 110, content,
                       "[['e','%s','','root'],['imeta','url https://x.invalid/a.png','dim 30x20'],"
                       "['content-warning','a\\nb']]",
                       TEST_HEX (&root->id)));

  g_autoptr (NoteCard) card = load (&world, reply, NULL);
  g_assert_true (g_str_has_suffix (card->text->markup->str, "\">@&lt;Ann&gt;</a>"));
  g_assert_cmpstr (card->replying, ==, "Replying to <Ann>");
  g_assert_cmpstr (card->warning, ==, "a b");
  g_assert_cmpuint (card->images->len, ==, 1);
  g_assert_cmpfloat (g_array_index (card->images, NoteImage, 0).shape, ==, 1.5);
}

static void
test_quotes_go_one_deep (void)
{
  g_auto (World) world = world_new ();
  const Event *note = add (&world, test_event (KIND_NOTE, 1, 100, "first", NULL));
  g_autoptr (NoteCard) card =
      load (&world, add_quote_of (&world, add_quote_of (&world, note)), NULL);
  g_assert_cmpstr (card->text->markup->str, ==, "see");
  g_assert_nonnull (strstr (card->quote->text->markup->str, "<a href=\"nostr:note1"));
  g_assert_null (card->quote->quote);
}

static void
test_muted_and_missing (void)
{
  g_auto (World) world = world_new ();
  g_assert_true (state_list_add (world.state, STATE_LIST_MUTED_WORDS, "spoiler", NULL));
  const Event *muted = add (&world, test_event (KIND_NOTE, 1, 100, "a spoiler", NULL));
  g_autoptr (NoteCard) quoting = load (&world, add_quote_of (&world, muted), NULL);
  g_assert_cmpint (quoting->quote->state, ==, NOTE_MUTED);

  g_autoptr (Event) absent = test_event (KIND_NOTE, 1, 100, "never stored", NULL);
  const Event *repost =
      add (&world, test_event (KIND_REPOST, 2, 110, "", "[['e','%s']]", TEST_HEX (&absent->id)));
  g_autoptr (NoteCard) reposting = load (&world, repost, NULL);
  g_assert_cmpint (reposting->state, ==, NOTE_MISSING);
  g_assert_true (pointer_matches (reposting->pointer, absent));
}

static void
test_folding_keeps_the_match (void)
{
  g_auto (World) world = world_new ();
  g_autofree char *word = g_strnfill (60000, 'x');
  g_autofree char *content = g_strconcat (word, " heron", NULL);
  const Event *note = add (&world, test_event (KIND_NOTE, 1, 100, content, NULL));

  g_autoptr (NoteCard) folded = load (&world, note, NULL);
  g_assert_true (folded->is_cut);
  g_assert_cmpuint (folded->text->markup->len, <, 600);
  g_autoptr (NoteCard) found = load (&world, note, "HERON");
  g_assert_cmpstr (found->text->markup->str, ==, "…heron");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/note-card/parts", test_parts);
  g_test_add_func ("/note-card/quotes-go-one-deep", test_quotes_go_one_deep);
  g_test_add_func ("/note-card/muted-and-missing", test_muted_and_missing);
  g_test_add_func ("/note-card/folding-keeps-the-match", test_folding_keeps_the_match);
  return g_test_run ();
}
