#include "daemon/cli/print/kind-names.h"

#include "store/event/decimal.h"
#include "store/event/kinds.h"

static const struct {
  uint16_t kind;
  const char *name;
} names[] = {
  { KIND_PROFILE, "profiles" },         { KIND_NOTE, "notes" },
  { KIND_FOLLOW_LIST, "follow lists" }, { KIND_DIRECT_MESSAGE, "direct messages" },
  { KIND_DELETION, "deletions" },       { KIND_REPOST, "reposts" },
  { KIND_REACTION, "reactions" },       { KIND_GENERIC_REPOST, "generic reposts" },
  { KIND_GIFT_WRAP, "gift wraps" },     { KIND_COMMENT, "comments" },
  { KIND_ZAP_RECEIPT, "zaps" },         { KIND_MUTE_LIST, "mute lists" },
  { KIND_RELAY_LIST, "relay lists" },   { KIND_ARTICLE, "articles" },
};

const char *
kind_name (long long kind)
{
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i].kind == kind)
      return names[i].name;
  return "";
}

bool
kind_name_parse (const char *text, uint16_t *out)
{
  uint32_t number;
  if (decimal_parse (text_of (text), UINT16_MAX, &number)) {
    *out = (uint16_t) number;
    return true;
  }

  g_autofree char *words = g_strdelimit (g_ascii_strdown (text, -1), "-", ' ');
  g_autofree char *plural = g_strconcat (words, "s", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (names[i].name, words) || g_str_equal (names[i].name, plural)) {
      *out = names[i].kind;
      return true;
    }
  return false;
}
