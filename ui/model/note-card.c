#include "ui/model/note-card.h"

#include <glib/gi18n.h>

#include "store/event/kinds.h"
#include "store/filter/search-terms.h"
#include "store/views/note.h"
#include "store/views/repost.h"
#include "ui/model/route.h"
#include "ui/text/markdown.h"
#include "ui/text/prose.h"

enum {
  LINE_CHARACTERS = 160,
  EXCERPT_AFTER_BYTES = 320, /* a match further in than this might be folded away */
  EXCERPT_LEAD_BYTES = 80,
};

static const PassageLimits LIMITS[] = {
  [NOTE_LENGTH_QUOTED] = { 240, 5, true },
  [NOTE_LENGTH_FOLDED] = { 500, 12, true },
  [NOTE_LENGTH_UNFOLDED] = { 1800, 60, true },
};

static void
note_image_clear (void *data)
{
  NoteImage *image = data;
  g_free (image->url);
  g_free (image->description);
}

void
note_card_free (NoteCard *card)
{
  g_clear_pointer (&card->pointer, pointer_free);
  g_clear_pointer (&card->event, event_free);
  g_clear_pointer (&card->author, profile_free);
  g_clear_pointer (&card->text, passage_free);
  g_clear_pointer (&card->quote, note_card_free);
  g_array_unref (card->images);
  g_free (card->reposted);
  g_free (card->replying);
  g_free (card->warning);
  g_free (card->title);
  g_free (card);
}

static bool
add_image (NoteCard *card, Text url, Media media)
{
  g_autofree char *copy = g_strndup (url.data, url.length);
  if (card->images->len == NOTE_CARD_IMAGES || !route_is_web (copy))
    return false;

  NoteImage image = { g_steal_pointer (&copy),
                      passage_plain_line (media.description, LINE_CHARACTERS),
                      media.height > 0 ? (double) media.width / media.height : 0 };
  g_array_append_val (card->images, image);
  return true;
}

/* Where to begin @text so that the first match of a search is seen. */
static const char *
excerpt_start (Text text, const NoteCardOptions *options)
{
  const SearchTerms *terms =
      options->timeline != NULL ? timeline_get_search_terms (options->timeline) : NULL;
  if (terms == NULL || options->length != NOTE_LENGTH_FOLDED)
    return text.data;

  g_autoptr (GArray) matches = search_terms_find_ranges (terms, text);
  size_t first = matches->len > 0 ? g_array_index (matches, MatchRange, 0).start : 0;
  if (first < EXCERPT_AFTER_BYTES)
    return text.data;
  const char *lead = text.data + first - EXCERPT_LEAD_BYTES;
  const char *space = memchr (lead, ' ', EXCERPT_LEAD_BYTES);
  return space != NULL ? space + 1 : g_utf8_find_next_char (lead, NULL);
}

/* Writes the text, less the images and the first quote, which are shown beneath it. */
static Pointer *
write_note (NoteCard *card, PassageWriter *writer, Snapshot *snapshot, Text text, NoteLength length)
{
  Pointer *quote = NULL;
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (text, card->event);
  for (Token token; tokenizer_next (tokenizer, &token);) {
    bool is_image = token.type == TOKEN_MEDIA && token.media.type == MEDIA_IMAGE;
    bool is_quote = token.type == TOKEN_REFERENCE && token.pointer.type != POINTER_PROFILE;
    if (is_quote && quote == NULL && length != NOTE_LENGTH_QUOTED)
      quote = pointer_copy (&token.pointer);
    else if (!is_image || !add_image (card, token.value, token.media))
      prose_append_token (writer, snapshot, &token);
  }
  return quote;
}

static void
write_article (NoteCard *card, PassageWriter *writer, Snapshot *snapshot)
{
  Article article = note_article (card->event);
  card->title = article.title.length > 0 ? passage_plain_line (article.title, LINE_CHARACTERS)
                                         : g_strdup (_ ("Untitled"));
  add_image (card, article.image, (Media){ .description = text_of (""), .width = 5, .height = 2 });
  if (article.summary.length > 0) {
    passage_writer_append (writer, article.summary, NULL);
  } else {
    g_autofree char *opening = passage_plain_line (event_content (card->event), LINE_CHARACTERS);
    markdown_append (writer, snapshot, text_of (opening + strspn (opening, "# ")));
  }
}

static bool
load_text (NoteCard *card, Snapshot *snapshot, const NoteCardOptions *options, GError **error)
{
  g_autoptr (PassageWriter) writer = passage_writer_new (LIMITS[options->length]);
  g_autoptr (Pointer) quote = NULL;
  Text text = event_content (card->event);
  const char *start = excerpt_start (text, options);

  if (card->event->kind == KIND_ARTICLE && start == text.data) {
    write_article (card, writer, snapshot);
  } else {
    passage_writer_append (writer, text_of (start > text.data ? "…" : ""), NULL);
    Text rest = { start, text.length - (size_t) (start - text.data) };
    quote = write_note (card, writer, snapshot, rest, options->length);
  }

  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  card->text = passages->len > 0 ? g_ptr_array_steal_index (passages, 0) : NULL;
  card->is_cut = passage_writer_is_cut (writer) || start > text.data;
  if (quote == NULL)
    return true;

  NoteCardOptions quoted = { .viewer = options->viewer, .length = NOTE_LENGTH_QUOTED };
  card->quote = note_card_load (snapshot, quote, &quoted, error);
  return card->quote != NULL;
}

static bool
load_reply_context (NoteCard *card, Snapshot *snapshot, GError **error)
{
  if (!note_is_reply (card->event))
    return true;

  Pointer parent = note_ancestry (card->event).parent;
  const Event *held = NULL;
  if (parent.type != POINTER_NONE && !note_find (snapshot, &parent, &held, error))
    return false;

  if (held != NULL || parent.has_author) {
    g_autofree char *name = prose_name (snapshot, held != NULL ? &held->pubkey : &parent.author);
    card->replying = g_strdup_printf (_ ("Replying to %s"), name);
  } else {
    card->replying = g_strdup (_ ("Replying to a note"));
  }
  return true;
}

static bool
load_repost (NoteCard *card, Snapshot *snapshot, const Event *repost, const Timeline *timeline,
             GError **error)
{
  g_autoptr (GArray) people = NULL;
  if (timeline != NULL &&
      (people = timeline_list_reposters (timeline, snapshot, repost, error)) == NULL)
    return false;

  guint others = people != NULL && people->len > 1 ? people->len - 1 : 0;
  g_autofree char *name = prose_name (snapshot, &repost->pubkey);
  card->reposted = others == 0 ? g_strdup_printf (_ ("%s reposted"), name)
                               : g_strdup_printf (ngettext ("%s and %u other reposted",
                                                            "%s and %u others reposted", others),
                                                  name, others);
  return repost_load_target (snapshot, repost, &card->event, error);
}

static bool
load_shown (NoteCard *card, Snapshot *snapshot, const NoteCardOptions *options, GError **error)
{
  Text reason;
  if (note_content_warning (card->event, &reason))
    card->warning = passage_plain_line (reason, LINE_CHARACTERS);

  card->author = profile_load (snapshot, &card->event->pubkey, error);
  if (card->author == NULL || !load_text (card, snapshot, options, error))
    return false;
  return options->length == NOTE_LENGTH_QUOTED ||
         (load_reply_context (card, snapshot, error) &&
          note_counts_load (snapshot, card->event, &card->counts, error));
}

NoteCard *
note_card_load (Snapshot *snapshot, const Pointer *pointer, const NoteCardOptions *options,
                GError **error)
{
  g_autoptr (NoteCard) card = g_new0 (NoteCard, 1);
  card->images = g_array_new (FALSE, FALSE, sizeof (NoteImage));
  g_array_set_clear_func (card->images, note_image_clear);

  const Event *held;
  if (!note_find (snapshot, pointer, &held, error))
    return NULL;

  Pointer shown = *pointer;
  bool shows_muted = options->shows_muted;
  if (held != NULL && note_is_repost (held)) {
    if (!load_repost (card, snapshot, held, options->timeline, error))
      return NULL;
    Pointer target = note_target (held);
    shown = target.type != POINTER_NONE ? target : shown;
  } else if (held != NULL) {
    card->event = event_copy (held);
    shows_muted |= options->timeline != NULL; /* which has judged it already */
  }
  card->pointer = pointer_copy (&shown);

  if (card->event == NULL)
    card->state = NOTE_MISSING;
  else if (!shows_muted && viewer_mutes_event (options->viewer, card->event))
    card->state = NOTE_MUTED;
  else if (!load_shown (card, snapshot, options, error))
    return NULL;
  return g_steal_pointer (&card);
}
