#include "tests/bench/workload/prose.h"

#include "tests/bench/workload/dice.h"
#include "tests/bench/workload/workload.h"
#include "tests/bench/workload/zipf.h"

#define SCRIPTS (SCRIPT_CJK + 1)

/* clang-format off */
static const char *const COMMON[] = {
  "the", "to", "and", "a", "of", "is", "you", "it", "in", "that", "for", "this", "on", "not", "be",
  "with", "have", "are", "my", "but", "bitcoin", "just", "they", "so", "nostr", "we", "like", "if",
  "can", "what", "all", "your", "was", "people", "good", "one", "will", "about", "more", "time",
  "there", "from", "morning", "when", "think", "know", "would", "money", "today", "relay", "world",
  "because", "really", "thanks", "great", "something", "coffee", "freedom", "lightning", "working",
};
static const char *const ONSETS[] = {
  "", "", "b", "c", "d", "f", "g", "h", "j", "k", "l", "l", "m", "m", "n", "n", "p", "r", "r", "s",
  "s", "t", "t", "v", "w", "z", "br", "ch", "cl", "cr", "fl", "gr", "pl", "pr", "sh", "st", "th", "tr",
};
static const char *const VOWELS[] = {
  "a", "a", "a", "e", "e", "e", "e", "i", "i", "i", "o", "o", "o", "u", "y", "ea", "ou", "ai", "io",
};
static const char *const ACCENTED[] = { "á", "ã", "é", "é", "è", "í", "ó", "ö", "ü" };
static const char *const CODAS[] = {
  "", "", "", "", "", "", "n", "n", "r", "r", "s", "s", "t", "l", "d", "m", "x", "ng", "nd", "st",
};
static const char *const EMOJI[] = { "🤙", "💜", "😂", "🔥", "⚡", "❤️", "👍", "🫂", "👀", "🙏", "☕" };
/* clang-format on */

struct Prose {
  unsigned seed;
  double cjk_share;
  Zipf *word_ranks, *hashtag_ranks;
  GStringChunk *storage;
  const char **words[SCRIPTS]; /* each is made when first needed */
};

Prose *
prose_new (unsigned seed, double cjk_share)
{
  Prose *prose = g_new (Prose, 1);

  prose->seed = seed;
  prose->cjk_share = cjk_share;
  prose->word_ranks = zipf_new (WORKLOAD_WORDS, 1.07);
  prose->hashtag_ranks = zipf_new (WORKLOAD_HASHTAGS, 1);
  prose->storage = g_string_chunk_new (1 << 16);
  memset (prose->words, 0, sizeof prose->words);
  return prose;
}

void
prose_free (Prose *prose)
{
  for (size_t script = 0; script < SCRIPTS; script++)
    g_free (prose->words[script]);
  g_string_chunk_free (prose->storage);
  zipf_free (prose->word_ranks);
  zipf_free (prose->hashtag_ranks);
  g_free (prose);
}

static void
append_syllable (GRand *random, Script script, GString *out)
{
  enum {
    CYRILLIC_A = 0x430,
    HIRAGANA_A = 0x3042,
    FIRST_IDEOGRAPH = 0x4e00,
  };

  if (script == SCRIPT_CJK) {
    bool kana = dice_chance (random, 0.6);
    g_string_append_unichar (out, kana ? HIRAGANA_A + dice_below (random, 80)
                                       : FIRST_IDEOGRAPH + 7 * dice_below (random, 2500));
  } else if (script == SCRIPT_CYRILLIC) {
    for (unsigned letters = 2 + dice_below (random, 2); letters > 0; letters--)
      g_string_append_unichar (out, CYRILLIC_A + dice_below (random, 32));
  } else {
    bool accent = script == SCRIPT_ACCENTED && dice_chance (random, 0.2);
    g_string_append (out, DICE_PICK (random, ONSETS));
    g_string_append (out, accent ? DICE_PICK (random, ACCENTED) : DICE_PICK (random, VOWELS));
    g_string_append (out, DICE_PICK (random, CODAS));
  }
}

/* Rarer words are longer. */
static const char **
make_words (Prose *prose, Script script)
{
  g_autoptr (GRand) random = g_rand_new_with_seed_array ((uint32_t[]){ prose->seed, script }, 2);
  g_autoptr (GString) word = g_string_new (NULL);
  const char **words = g_new (const char *, WORKLOAD_WORDS);

  for (unsigned rank = 0; rank < WORKLOAD_WORDS; rank++) {
    unsigned syllables = rank < 40 ? 1 : 2 + dice_below (random, rank < 2000 ? 1 : 2);

    g_string_truncate (word, 0);
    while (syllables-- > 0)
      append_syllable (random, script, word);
    words[rank] = g_string_chunk_insert (prose->storage, word->str);
  }
  if (script == SCRIPT_ASCII)
    memcpy (words, COMMON, sizeof COMMON);
  return words;
}

const char *
prose_word (Prose *prose, Script script, unsigned rank)
{
  if (prose->words[script] == NULL)
    prose->words[script] = make_words (prose, script);
  return prose->words[script][rank];
}

const char *
prose_hashtag (Prose *prose, unsigned rank)
{
  return prose_word (prose, SCRIPT_ASCII, 1000 + rank);
}

const char *
prose_draw_hashtag (Prose *prose, GRand *random)
{
  return prose_hashtag (prose, zipf_draw (prose->hashtag_ranks, random));
}

const char *
prose_draw_name (Prose *prose, GRand *random)
{
  return prose_word (prose, SCRIPT_ASCII, 1000 + dice_below (random, WORKLOAD_WORDS - 1000));
}

const char *
prose_draw_emoji (GRand *random)
{
  return DICE_PICK (random, EMOJI);
}

static Script
draw_script (const Prose *prose, GRand *random)
{
  if (dice_chance (random, prose->cjk_share))
    return SCRIPT_CJK;
  if (dice_chance (random, 0.92))
    return SCRIPT_ASCII;
  return dice_chance (random, 0.7) ? SCRIPT_ACCENTED : SCRIPT_CYRILLIC;
}

static void
append_sentence (Prose *prose, GRand *random, Script script, size_t end, GString *out)
{
  static const char *const stops[] = { ".", ".", ".", "!", "?", ".\n\n", "" };
  size_t start = out->len;

  for (unsigned words = 3 + dice_below (random, 14); words > 0 && out->len < end; words--) {
    if (script != SCRIPT_CJK && out->len > start)
      g_string_append_c (out, ' ');
    g_string_append (out, prose_word (prose, script, zipf_draw (prose->word_ranks, random)));
  }
  out->str[start] = g_ascii_toupper (out->str[start]);
  g_string_append (out, script == SCRIPT_CJK ? "。" : DICE_PICK (random, stops));
}

void
prose_append (Prose *prose, GRand *random, size_t length, GString *out)
{
  enum {
    LINK_LENGTH = 50,
  };
  Script script = draw_script (prose, random);
  bool has_link = length > LINK_LENGTH && dice_chance (random, 0.2);
  size_t end = out->len + length - (has_link ? LINK_LENGTH : 0);

  for (bool first = true; out->len < end; first = false) {
    if (!first && script != SCRIPT_CJK)
      g_string_append_c (out, ' ');
    append_sentence (prose, random, script, end, out);
  }
  if (dice_chance (random, 0.21))
    g_string_append_printf (out, " %s", prose_draw_emoji (random));
  if (has_link) {
    g_string_append_printf (out, " https://media.example.invalid/%08x", g_rand_int (random));
    g_string_append_printf (out, "%08x.jpg", g_rand_int (random));
  }
}
