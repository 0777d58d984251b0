/* A filter on the first line, and perhaps an event to match after it. */
#include "tests/fuzz/fuzz.h"

#include "store/event/event-json.h"

void
fuzz_one (Text input)
{
  g_autofree char *line = fuzz_take_line (&input);
  g_autoptr (json_t) object = json_parse (text_of (line), NULL);
  if (object == NULL)
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (Filter) filter = filter_from_json (object, &error);
  if (filter == NULL) {
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
    return;
  }
  fuzz_check_filter (filter);

  g_autoptr (Event) event = event_parse (input, NULL);
  g_autoptr (Filter) copy = filter_copy (filter);
  if (event != NULL)
    g_assert_true (filter_matches (filter, event) == filter_matches (copy, event));
}
