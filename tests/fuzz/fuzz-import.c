/* A backup in any form. Where its bytes are cut into reads may make no difference. */
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>

#include "daemon/ingest/framer.h"

static void
on_piece (Text text, uint64_t line, void *transcript)
{
  g_autoptr (Event) event = framer_parse (text, NULL);
  g_string_append_printf (transcript, "%" PRIu64 ": %s\n", line,
                          event != NULL ? bytes32_to_hex (&event->id).text : "no event");
}

static void
on_problem (const char *reason, uint64_t line, void *transcript)
{
  g_string_append_printf (transcript, "%" PRIu64 ": %s\n", line, reason);
}

static char *
transcribe (Text input, size_t step)
{
  static const FramerFuncs funcs = { on_piece, on_problem };
  GString *transcript = g_string_new (NULL);
  g_autoptr (Framer) framer = framer_new (&funcs, transcript);

  for (size_t at = 0; at < input.length; at += step) {
    size_t length = MIN (step, input.length - at);
    g_autofree char *part = g_malloc0 (length + 1);
    framer_feed (framer, (Text){ memcpy (part, input.data + at, length), length });
  }
  framer_finish (framer);
  return g_string_free (transcript, false);
}

void
fuzz_one (Text input)
{
  g_autofree char *whole = transcribe (input, input.length);
  g_autofree char *cut = transcribe (input, 1 + input.length % 13);
  g_assert_cmpstr (cut, ==, whole);
}
