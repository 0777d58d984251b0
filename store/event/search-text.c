#include "store/event/search-text.h"

#include "store/event/fold.h"
#include "store/event/json-string.h"
#include "store/event/tags.h"

/* No search word holds a NUL, so no phrase matches across two fields. A NUL of the field's own is
 * replaced, lest it shift the fields after it. */
static void
append_field (Text field, GString *out)
{
  size_t start = out->len;
  fold_append (field, out);
  for (size_t i = start; i < out->len; i++)
    if (out->str[i] == '\0')
      out->str[i] = '\x01';
  g_string_append_c (out, '\0');
}

static void
append_profile (const Event *event, GString *out)
{
  static const char *const fields[] = { "name",     "display_name", "displayName",
                                        "username", "nip05",        "about" };
  g_autoptr (json_t) profile = json_parse (event_content (event), NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    append_field (json_string_text (json_object_get (profile, fields[i])), out);
}

static void
append_tag (const Event *event, const char *name, GString *out)
{
  TagIter tags = event_tags (event);
  Tag tag;
  Hex32 scratch;
  if (tag_iter_find (&tags, name, &tag))
    append_field (tag_value_text (tag.value, &scratch), out);
}

bool
search_text_build (const Event *event, GString *out)
{
  if (!kind_is_searched (event->kind))
    return false;
  if (event->kind == KIND_PROFILE) {
    append_profile (event, out);
    return true;
  }

  size_t start = out->len;
  if (event->kind == KIND_ARTICLE) {
    append_tag (event, "title", out);
    append_tag (event, "summary", out);
  }
  bool has_heading = out->len > start;
  Text content = event_content (event);
  if (!has_heading && fold_is_trivial (content))
    return false;
  if (fold_append (content, out) || has_heading)
    return true;
  g_string_truncate (out, start);
  return false;
}
