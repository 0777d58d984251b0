#include "store/views/note.h"

#include "store/event/decimal.h"
#include "store/event/kinds.h"
#include "store/event/plain.h"
#include "store/text/shapes.h"
#include "store/text/tokenizer.h"

static bool
is_set (const Pointer *pointer)
{
  return pointer->type != POINTER_NONE;
}

/* The tags that can name one event, which for an article may come as an id and as an address. */
typedef struct {
  Pointer event;
  Pointer address;
} Naming;

static void
naming_add (Naming *naming, Pointer pointer)
{
  if (pointer.type == POINTER_EVENT)
    naming->event = pointer;
  else if (pointer.type == POINTER_ADDRESS)
    naming->address = pointer;
}

/* An address outlives the version that an id names. But live streams and communities are tagged as
 * roots of notes that also have a real root, so in a kind 1 only an article's address wins. */
static Pointer
naming_choose (const Naming *naming)
{
  bool is_article = is_set (&naming->address) && naming->address.kind == KIND_ARTICLE;
  return is_article || !is_set (&naming->event) ? naming->address : naming->event;
}

static NoteAncestry
complete_ancestry (Pointer root, Pointer parent)
{
  return (NoteAncestry){ is_set (&root) ? root : parent, is_set (&parent) ? parent : root };
}

/* A bit for each of the first 64 tags that the text cites as #[n] (NIP-08). */
static uint64_t
cited_tags (const Event *event)
{
  uint64_t cited = 0;
  Text content = event_content (event);
  for (const char *at = content.data; (at = strstr (at, "#[")) != NULL; at++) {
    size_t number = 0;
    if (shape_tag_number (plain_skip (content, at - content.data), &number) > 0 && number < 64)
      cited |= UINT64_C (1) << number;
  }
  return cited;
}

/* An unmarked `e` tag that the text cites is a quote, from before there were `q` tags. */
static bool
is_positional (const Event *event, const Tag *tag, size_t number)
{
  TagValue marker = tag_field (tag, 3);
  return tag_letter (tag) == 'e' && tag->value.packed && (marker.length == 0 || marker.packed) &&
         (number >= 64 || (cited_tags (event) >> number & 1) == 0);
}

/* NIP-10. Unmarked `e` tags are positional unless another is marked as root or reply. */
static NoteAncestry
read_note_ancestry (const Event *event)
{
  Naming root = { 0 }, reply = { 0 };
  Pointer first = { 0 }, last = { 0 };
  size_t number = 0;
  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag); number++) {
    char letter = tag_letter (&tag);
    if (letter != 'e' && letter != 'a')
      continue;

    TagValue marker = tag_field (&tag, 3);
    if (tag_value_is (marker, "root")) {
      naming_add (&root, pointer_from_tag (&tag));
    } else if (tag_value_is (marker, "reply")) {
      naming_add (&reply, pointer_from_tag (&tag));
    } else if (is_positional (event, &tag, number)) {
      last = pointer_from_tag (&tag);
      if (!is_set (&first))
        first = last;
    }
  }

  Pointer marked_root = naming_choose (&root), marked_reply = naming_choose (&reply);
  if (is_set (&marked_root))
    return complete_ancestry (marked_root, marked_reply);
  return complete_ancestry (first, is_set (&marked_reply) ? marked_reply : last);
}

/* The event that the last of the tags called @letters[0] (id), [1] (address), [2] (kind) and [3]
 * (author) name between them. Some clients copy all of the target's own tags first, so beside an id
 * the address counts only when the kind agrees, or if none is given, when nothing looks copied. */
static Pointer
read_subject (const Event *event, const char letters[4])
{
  Naming naming = { 0 };
  const Pubkey *author = NULL;
  uint32_t kind = UINT32_MAX;
  bool looks_copied = false;
  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);) {
    char letter = tag_letter (&tag);
    if (letter == letters[0]) {
      looks_copied = looks_copied || is_set (&naming.event);
      naming_add (&naming, pointer_from_tag (&tag));
    } else if (letter == letters[1]) {
      looks_copied = looks_copied || (tag.count > 3 && !tag_field (&tag, 3).packed);
      naming_add (&naming, pointer_from_tag (&tag));
    } else if (letter == letters[2]) {
      decimal_parse (plain_tag_text (tag.value), UINT16_MAX, &kind);
    } else if (letter == letters[3] && tag.value.packed) {
      author = tag_value_bytes32 (tag.value);
    }
  }

  if (!is_set (&naming.event))
    return naming.address;
  if (is_set (&naming.address)) {
    bool by_author = author == NULL || bytes32_equal (author, &naming.address.author);
    if (kind != UINT32_MAX ? kind == naming.address.kind : by_author && !looks_copied)
      return naming.address;
  }
  if (!naming.event.has_author && author != NULL) {
    naming.event.has_author = true;
    naming.event.author = *author;
  }
  return naming.event;
}

/* NIP-22: capitals for the root, small letters for the parent. */
static NoteAncestry
read_comment_ancestry (const Event *event)
{
  return complete_ancestry (read_subject (event, "EAKP"), read_subject (event, "eakp"));
}

NoteAncestry
note_ancestry (const Event *event)
{
  if (event->kind == KIND_NOTE)
    return read_note_ancestry (event);
  return event->kind == KIND_COMMENT ? read_comment_ancestry (event) : (NoteAncestry){ 0 };
}

bool
note_is_reply (const Event *event)
{
  return event->kind == KIND_COMMENT || note_ancestry (event).parent.type != POINTER_NONE;
}

bool
note_is_repost (const Event *event)
{
  return event->kind == KIND_REPOST || event->kind == KIND_GENERIC_REPOST;
}

Pointer
note_target (const Event *event)
{
  if (note_is_repost (event) || event->kind == KIND_REACTION || event->kind == KIND_ZAP_RECEIPT)
    return read_subject (event, "eakp");
  return (Pointer){ 0 };
}

static bool
visit_text (const Event *event, NotePointerFunc func, void *data)
{
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (event_content (event), event);
  Token token;
  while (tokenizer_next (tokenizer, &token)) {
    if (token.type != TOKEN_REFERENCE)
      continue;
    NoteRole role = token.pointer.type == POINTER_PROFILE ? NOTE_ROLE_MENTION : NOTE_ROLE_QUOTE;
    if (!func (role, &token.pointer, data))
      return false;
  }
  return true;
}

void
note_foreach_pointer (const Event *event, NotePointerFunc func, void *data)
{
  Pointer target = note_target (event);
  if (is_set (&target)) {
    func (NOTE_ROLE_TARGET, &target, data);
    return;
  }
  if (event->kind != KIND_NOTE && event->kind != KIND_COMMENT && event->kind != KIND_ARTICLE)
    return;

  NoteAncestry ancestry = note_ancestry (event);
  if (is_set (&ancestry.parent) && !func (NOTE_ROLE_PARENT, &ancestry.parent, data))
    return;
  if (!pointer_equal (&ancestry.root, &ancestry.parent) &&
      !func (NOTE_ROLE_ROOT, &ancestry.root, data))
    return;
  if (!visit_text (event, func, data))
    return;

  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_find (&tags, "q", &tag);) {
    Pointer quote = pointer_from_tag (&tag);
    if (is_set (&quote) && !func (NOTE_ROLE_QUOTE, &quote, data))
      return;
  }
}

bool
note_find (Snapshot *snapshot, const Pointer *pointer, const Event **out, GError **error)
{
  switch (pointer->type) {
  case POINTER_PROFILE:
    return snapshot_find_address (snapshot, KIND_PROFILE, &pointer->author, text_of (""), out,
                                  error);
  case POINTER_EVENT:
    return snapshot_find (snapshot, &pointer->id, out, error);
  case POINTER_ADDRESS:
    return snapshot_find_address (snapshot, pointer->kind, &pointer->author, pointer->identifier,
                                  out, error);
  case POINTER_NONE:
    break;
  }
  *out = NULL;
  return true;
}

bool
note_content_warning (const Event *event, Text *reason)
{
  Tag tag;
  bool found = event_find_tag (event, "content-warning", &tag);
  if (found && reason != NULL)
    *reason = plain_tag_text (tag.value);
  return found;
}

Text
note_title (const Event *event)
{
  return plain_tag_text (event_tag_value (event, "title"));
}

Article
note_article (const Event *event)
{
  uint32_t published_at = 0;
  bool is_dated = decimal_parse (plain_tag_text (event_tag_value (event, "published_at")),
                                 UINT32_MAX, &published_at);
  return (Article){
    .title = note_title (event),
    .summary = plain_tag_text (event_tag_value (event, "summary")),
    .image = plain_tag_text (event_tag_value (event, "image")),
    .published_at = is_dated ? MIN (published_at, event->created_at) : event->created_at,
  };
}
