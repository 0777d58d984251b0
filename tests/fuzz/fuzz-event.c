/* An event as JSON, and all that reads its tags and content. */
#include "tests/fuzz/fuzz.h"

#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/verify/verify.h"
#include "store/views/note.h"
#include "store/views/profile.h"

/* jansson is the second opinion on what the serializer wrote. */
static void
check_fields_survive (Text input, const Event *event)
{
  static const char *const fields[] = { "id",   "pubkey", "sig",    "created_at",
                                        "kind", "tags",   "content" };
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (event, json);
  g_autoptr (json_t) given = json_parse (input, NULL);
  g_autoptr (json_t) written = json_parse ((Text){ json->str, json->len }, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (fields); i++)
    g_assert_true (
        json_equal (json_object_get (given, fields[i]), json_object_get (written, fields[i])));
}

static bool
encode_pointer (NoteRole role G_GNUC_UNUSED, const Pointer *pointer, void *data G_GNUC_UNUSED)
{
  g_assert_cmpint (pointer->type, !=, POINTER_NONE);
  g_free (pointer_encode (pointer));
  return true;
}

void
fuzz_one (Text input)
{
  g_autoptr (Event) event = event_parse (input, NULL);
  if (event == NULL)
    return;

  g_assert_true (event_parts_fit (event));
  fuzz_check_event (event);
  check_fields_survive (input, event);
  event_verify (event, NULL);

  Hex32 scratch;
  Address address;
  event_address (event, &scratch, &address);
  note_foreach_pointer (event, encode_pointer, NULL);
  note_content_warning (event, NULL);
  g_assert_cmpint (note_article (event).published_at, <=, event->created_at);

  if (event->kind == KIND_PROFILE) {
    g_autoptr (Profile) profile = profile_from_event (event);
    g_assert_true (g_utf8_validate (profile->label, -1, NULL));
    for (const char *at = profile->label; *at != '\0'; at = g_utf8_next_char (at))
      g_assert_false (g_unichar_iscntrl (g_utf8_get_char (at)));
  }
}
