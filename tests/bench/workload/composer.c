#include "tests/bench/workload/composer.h"

#include "store/event/event-builder.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "tests/bench/workload/dice.h"

#define YEAR ((int64_t) 365 * 24 * 60 * 60)
#define KIND_ZAP_REQUEST 9734
#define HEX(bytes32) (bytes32_to_hex (bytes32).text)

typedef struct {
  Draft draft;
  const Event *root; /* of its thread, which may be itself */
} Note;

struct Composer {
  const WorkloadOptions *options;
  Cast *cast;
  Prose *prose;
  GRand *random;
  GArray *notes, *huge_thread; /* Note */
  unsigned made;
  unsigned huge_author_left, huge_thread_left;

  /* The event in the making. */
  int64_t now;
  unsigned author;
  EventBuilder *tags;
  GString *content;
  const Event *root;
};

Composer *
composer_new (const WorkloadOptions *options, Cast *cast, Prose *prose)
{
  Composer *composer = g_new (Composer, 1);

  *composer = (Composer){
    .options = options,
    .cast = cast,
    .prose = prose,
    .random = g_rand_new_with_seed (options->seed),
    .notes = g_array_new (false, false, sizeof (Note)),
    .huge_thread = g_array_new (false, false, sizeof (Note)),
    .huge_author_left = options->huge_author,
    .huge_thread_left = options->huge_thread,
    .now = options->until - YEAR,
    .tags = event_builder_new (),
    .content = g_string_new (NULL),
  };
  return composer;
}

void
composer_free (Composer *composer)
{
  g_rand_free (composer->random);
  g_array_unref (composer->notes);
  g_array_unref (composer->huge_thread);
  event_builder_free (composer->tags);
  g_string_free (composer->content, true);
  g_free (composer);
}

/* Most attention goes to what is recent. */
static Note
draw_note (Composer *composer, const GArray *notes)
{
  return g_array_index (notes, Note,
                        notes->len - dice_size (composer->random, 30, 300, notes->len));
}

static void
tag_target (Composer *composer, const Event *target)
{
  event_builder_add_tag (composer->tags, "e", HEX (&target->id), NULL);
  event_builder_add_tag (composer->tags, "p", HEX (&target->pubkey), NULL);
}

static void
tag_reply (Composer *composer, Note parent)
{
  const Event *event = parent.draft.event;

  composer->root = parent.root;
  event_builder_add_tag (composer->tags, "e", HEX (&parent.root->id), "", "root", NULL);
  if (event != parent.root)
    event_builder_add_tag (composer->tags, "e", HEX (&event->id), "", "reply", NULL);
  event_builder_add_tag (composer->tags, "p", HEX (&event->pubkey), NULL);
}

static void
write_text (Composer *composer, double median, double mean)
{
  prose_append (composer->prose, composer->random,
                dice_size (composer->random, median, mean, 60000), composer->content);
}

static void
write_post (Composer *composer)
{
  bool has_hashtags = dice_chance (composer->random, 0.2);

  write_text (composer, 82, 176);
  for (unsigned n = has_hashtags ? 1 + dice_below (composer->random, 3) : 0; n > 0; n--) {
    const char *hashtag = prose_draw_hashtag (composer->prose, composer->random);
    event_builder_add_tag (composer->tags, "t", hashtag, NULL);
    g_string_append_printf (composer->content, " #%s", hashtag);
  }
}

static void
write_note (Composer *composer)
{
  if (dice_chance (composer->random, 0.45))
    tag_reply (composer, draw_note (composer, composer->notes));
  write_post (composer);
}

static void
write_comment (Composer *composer)
{
  const Event *root = draw_note (composer, composer->notes).root;

  event_builder_add_tag (composer->tags, "E", HEX (&root->id), NULL);
  event_builder_add_tag (composer->tags, "K", "1", NULL);
  event_builder_add_tag (composer->tags, "P", HEX (&root->pubkey), NULL);
  tag_target (composer, root);
  event_builder_add_tag (composer->tags, "k", "1", NULL);
  write_post (composer);
}

static void
write_reaction (Composer *composer)
{
  bool plain = dice_chance (composer->random, 0.6);

  tag_target (composer, draw_note (composer, composer->notes).draft.event);
  g_string_append (composer->content, plain ? "+" : prose_draw_emoji (composer->random));
}

static void
write_repost (Composer *composer)
{
  Draft target = draw_note (composer, composer->notes).draft;

  tag_target (composer, target.event);
  if (dice_chance (composer->random, 0.5)) {
    event_sign (target.event, cast_key (composer->cast, target.author));
    event_append_json (target.event, composer->content);
  }
}

static void
write_zap_receipt (Composer *composer)
{
  const Event *target = draw_note (composer, composer->notes).draft.event;
  g_autoptr (GString) description = g_string_new (NULL);
  char invoice[200] = "lnbc210n1";

  tag_target (composer, target);
  g_autoptr (Event) request =
      event_builder_finish (composer->tags, KIND_ZAP_REQUEST, composer->now, NULL, text_of (""));
  event_sign (request,
              cast_key (composer->cast, cast_draw (composer->cast, composer->random, 0.3)));
  event_append_json (request, description);

  for (size_t i = strlen (invoice); i < sizeof invoice - 1; i++)
    invoice[i] = (char) ('a' + dice_below (composer->random, 26));
  tag_target (composer, target);
  event_builder_add_tag (composer->tags, "bolt11", invoice, NULL);
  event_builder_add_tag (composer->tags, "description", description->str, NULL);
}

static void
write_profile (Composer *composer)
{
  const char *name = prose_draw_name (composer->prose, composer->random);
  const char *surname = prose_draw_name (composer->prose, composer->random);

  write_text (composer, 60, 90);
  g_autofree char *about = g_strdup (composer->content->str);
  g_string_printf (composer->content,
                   "{\"name\":\"%s\",\"display_name\":\"%s %s\",\"nip05\":\"%s@example.invalid\","
                   "\"picture\":\"https://media.example.invalid/%u.png\",\"about\":",
                   name, name, surname, name, composer->author);
  json_string_append (text_of (about), composer->content);
  g_string_append_c (composer->content, '}');
}

static void
write_relay_list (Composer *composer)
{
  for (unsigned n = 2 + dice_below (composer->random, 4); n > 0; n--) {
    g_autofree char *url = g_strdup_printf ("wss://relay%zu.example.invalid",
                                            dice_size (composer->random, 8, 25, 300));
    event_builder_add_tag (composer->tags, "r", url, NULL);
  }
}

static void
tag_person (Composer *composer, unsigned person)
{
  event_builder_add_tag (composer->tags, "p", HEX (cast_pubkey (composer->cast, person)), NULL);
}

static void
write_follow_list (Composer *composer)
{
  if (composer->author == CAST_ACCOUNT)
    for (unsigned rank = 0; rank < composer->options->follows; rank++)
      tag_person (composer, cast_follow (composer->cast, rank));
  else
    for (size_t n = dice_size (composer->random, 62, 140, 2000); n > 0; n--)
      tag_person (composer, cast_draw (composer->cast, composer->random, 0.3));
}

static void
write_deletion (Composer *composer)
{
  Note target = draw_note (composer, composer->notes);

  /* The huge thread keeps its root. */
  if (!composer->options->distinct_authors &&
      target.draft.event != g_array_index (composer->notes, Note, 0).root)
    composer->author = target.draft.author;
  event_builder_add_tag (composer->tags, "e", HEX (&target.draft.event->id), NULL);
  event_builder_add_tag (composer->tags, "k", "1", NULL);
}

static void
write_article (Composer *composer)
{
  const char *topic = prose_draw_hashtag (composer->prose, composer->random);

  event_builder_add_tag (composer->tags, "d", topic, NULL);
  event_builder_add_tag (composer->tags, "title", topic, NULL);
  write_text (composer, 3000, 4500);
}

static const struct {
  uint16_t kind;
  unsigned per_thousand;
  void (*write) (Composer *composer);
} MIX[] = {
  { KIND_NOTE, 450, write_note },      { KIND_REACTION, 372, write_reaction },
  { KIND_REPOST, 70, write_repost },   { KIND_ZAP_RECEIPT, 50, write_zap_receipt },
  { KIND_PROFILE, 30, write_profile }, { KIND_RELAY_LIST, 15, write_relay_list },
  { KIND_COMMENT, 5, write_comment },  { KIND_DELETION, 4, write_deletion },
  { KIND_ARTICLE, 2, write_article },  { KIND_FOLLOW_LIST, 2, write_follow_list },
};

static void
choose_author (Composer *composer, double follow_share)
{
  composer->author = composer->options->distinct_authors
                         ? cast_stranger (composer->cast, composer->made)
                         : cast_draw (composer->cast, composer->random, follow_share);
}

static uint16_t
write_any (Composer *composer)
{
  unsigned draw = dice_below (composer->random, 1000);
  size_t row = 0;

  while (draw >= MIX[row].per_thousand)
    draw -= MIX[row++].per_thousand;
  choose_author (composer, MIX[row].kind == KIND_NOTE ? 0.6 : 0.3);
  MIX[row].write (composer);
  return MIX[row].kind;
}

/* Returns the kind. What the options ask for is spread evenly over the year. */
static uint16_t
write_next (Composer *composer)
{
  if (composer->made == 0) {
    composer->author = CAST_ACCOUNT;
    write_follow_list (composer);
    return KIND_FOLLOW_LIST;
  }

  unsigned draw = dice_below (composer->random, MAX (composer->options->count - composer->made, 1));
  if (composer->made == 1) {
    composer->author = cast_follow (composer->cast, 0);
    g_string_append (composer->content, "What is everybody working on this year?");
  } else if (draw < composer->huge_author_left) {
    composer->huge_author_left--;
    composer->author = cast_follow (composer->cast, 0);
    write_note (composer);
  } else if (draw < composer->huge_author_left + composer->huge_thread_left) {
    composer->huge_thread_left--;
    choose_author (composer, 0.3);
    tag_reply (composer, draw_note (composer, composer->huge_thread));
    write_post (composer);
  } else {
    return write_any (composer);
  }
  return KIND_NOTE;
}

static void
advance_time (Composer *composer)
{
  const WorkloadOptions *options = composer->options;
  unsigned burst_start = (options->count - MIN (options->same_second, options->count)) / 2;
  bool in_burst =
      composer->made > burst_start && composer->made - burst_start < options->same_second;

  if (composer->made > 1 && !in_burst && dice_chance (composer->random, 0.5))
    composer->now = options->until - YEAR + YEAR * composer->made / options->count;
}

Draft
composer_next (Composer *composer)
{
  g_string_truncate (composer->content, 0);
  composer->root = NULL;
  advance_time (composer);

  uint16_t kind = write_next (composer);
  Text content = { composer->content->str, composer->content->len };
  Event *event = event_builder_finish (composer->tags, kind, composer->now, NULL, content);
  Note note = { { event, composer->author }, composer->root != NULL ? composer->root : event };

  event_set_author (event, cast_pubkey (composer->cast, composer->author));
  if (kind == KIND_NOTE) {
    g_array_append_val (composer->notes, note);
    if (note.root == g_array_index (composer->notes, Note, 0).root)
      g_array_append_val (composer->huge_thread, note);
  }
  composer->made++;
  return note.draft;
}
