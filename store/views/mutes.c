#include "store/views/mutes.h"

#include "store/event/fold.h"
#include "store/event/plain.h"
#include "store/event/search-text.h"
#include "store/filter/needle.h"
#include "store/state/lists.h"
#include "store/text/shapes.h"
#include "store/views/follow-sets.h"
#include "store/views/note.h"

/* All text is folded. A hashtag is also among the words, as "#word", since not every client tags
 * what it writes. */
struct Mutes {
  KeySet *people;
  KeySet *threads;
  GHashTable *hashtags;
  GPtrArray *words;
  GArray *needles; /* one for each word */
};

static void
add_word (Mutes *mutes, Text text)
{
  char *word = g_strstrip (fold_text (text));
  g_ptr_array_add (mutes->words, word);
  if (*word != '\0') {
    Needle needle = needle_make (text_of (word));
    g_array_append_val (mutes->needles, needle);
  }
}

static void
add_hashtag (Mutes *mutes, Text text)
{
  if (plain_has_prefix (text, "#"))
    text = plain_skip (text, 1);
  char *hashtag = g_strstrip (fold_text (text));
  if (*hashtag != '\0') {
    g_autofree char *written = g_strconcat ("#", hashtag, NULL);
    add_word (mutes, text_of (written));
  }
  g_hash_table_add (mutes->hashtags, hashtag);
}

static bool
add_texts (Mutes *mutes, State *state, StateList local, const Event *list, const char *name,
           void (*add) (Mutes *, Text), GError **error)
{
  g_autoptr (GPtrArray) items = state_list_get (state, local, error);
  if (items == NULL)
    return false;
  for (size_t i = 0; i < items->len; i++)
    add (mutes, text_of (items->pdata[i]));

  Tag tag;
  if (list != NULL)
    for (TagIter tags = event_tags (list); tag_iter_find (&tags, name, &tag);)
      add (mutes, plain_tag_text (tag.value));
  return true;
}

static KeySet *
load_keys (State *state, StateList local, const Event *list, const char *name, GError **error)
{
  g_autoptr (GArray) keys = state_list_get_keys (state, local, error);
  if (keys == NULL)
    return NULL;
  follow_list_append_keys (list, name, keys);
  return key_set_new ((const Bytes32 *) keys->data, keys->len);
}

Mutes *
mutes_load (State *state, const Event *list, GError **error)
{
  g_autoptr (Mutes) mutes = g_new0 (Mutes, 1);
  mutes->hashtags = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  mutes->words = g_ptr_array_new_with_free_func (g_free);
  mutes->needles = g_array_new (false, false, sizeof (Needle));

  mutes->people = load_keys (state, STATE_LIST_MUTED_PEOPLE, list, "p", error);
  if (mutes->people == NULL)
    return NULL;
  mutes->threads = load_keys (state, STATE_LIST_MUTED_THREADS, list, "e", error);
  if (mutes->threads == NULL ||
      !add_texts (mutes, state, STATE_LIST_MUTED_HASHTAGS, list, "t", add_hashtag, error) ||
      !add_texts (mutes, state, STATE_LIST_MUTED_WORDS, list, "word", add_word, error))
    return NULL;
  g_hash_table_remove (mutes->hashtags, "");
  return g_steal_pointer (&mutes);
}

void
mutes_free (Mutes *mutes)
{
  g_clear_pointer (&mutes->people, key_set_free);
  g_clear_pointer (&mutes->threads, key_set_free);
  g_hash_table_unref (mutes->hashtags);
  g_ptr_array_unref (mutes->words);
  g_array_unref (mutes->needles);
  g_free (mutes);
}

bool
mutes_is_empty (const Mutes *mutes)
{
  return mutes->people->count == 0 && mutes->threads->count == 0 && mutes->needles->len == 0;
}

bool
mutes_cover_person (const Mutes *mutes, const Pubkey *person)
{
  return key_set_contains (mutes->people, person);
}

static bool
covers_pointer (const Mutes *mutes, const Pointer *pointer)
{
  return pointer->type == POINTER_EVENT && key_set_contains (mutes->threads, &pointer->id);
}

bool
mutes_cover_thread (const Mutes *mutes, const Event *event)
{
  if (mutes->threads->count == 0)
    return false;
  NoteAncestry ancestry = note_ancestry (event);
  Pointer target = note_target (event);
  return key_set_contains (mutes->threads, &event->id) || covers_pointer (mutes, &ancestry.root) ||
         covers_pointer (mutes, &ancestry.parent) || covers_pointer (mutes, &target);
}

/* Whether @at, which is inside @text or at an end of it, lies between two letters of one word. */
static bool
splits_word (const GString *text, const char *at)
{
  return at > text->str && shape_is_inside_word (g_utf8_get_char (at)) &&
         shape_is_inside_word (g_utf8_get_char (g_utf8_prev_char (at)));
}

/* Muting "art" must not hide every party. */
static bool
holds_whole_word (Text search_text, Text word)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (Text rest = search_text; rest.length > 0;) {
    Text field = { rest.data, strnlen (rest.data, rest.length) };
    fold_append (field, text);
    g_string_append_c (text, '\n');
    rest = plain_skip (rest, MIN (field.length + 1, rest.length));
  }
  for (const char *at = text->str; (at = strstr (at, word.data)) != NULL; at++)
    if (!splits_word (text, at) && !splits_word (text, at + word.length))
      return true;
  return false;
}

static bool
has_muted_tag (const Mutes *mutes, const Event *event, const char *spared)
{
  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_find (&tags, "t", &tag);) {
    g_autofree char *hashtag = fold_text (plain_tag_text (tag.value));
    if (g_hash_table_contains (mutes->hashtags, hashtag) && g_strcmp0 (hashtag, spared) != 0)
      return true;
  }
  return false;
}

bool
mutes_cover_text (const Mutes *mutes, const Event *event, const char *spared_hashtag)
{
  if (g_hash_table_size (mutes->hashtags) > 0 && has_muted_tag (mutes, event, spared_hashtag))
    return true;

  Text text = event_search_text (event);
  for (size_t i = 0; i < mutes->needles->len; i++) {
    const Needle *needle = &g_array_index (mutes->needles, Needle, i);
    const char *word = needle->text.data;
    bool is_spared = word[0] == '#' && g_strcmp0 (word + 1, spared_hashtag) == 0;
    if (!is_spared && needle_occurs (needle, text) && holds_whole_word (text, needle->text))
      return true;
  }
  return false;
}
