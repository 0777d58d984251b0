#include "tests/fuzz/fuzz.h"

#include "store/event/event-json.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);

  /* No larger than it must be, so that AddressSanitizer sees a read past the end. */
  g_autofree char *copy = g_malloc0 (size + 1);
  memcpy (copy, data, size);
  fuzz_one ((Text){ copy, size });
  return 0;
}

void
fuzz_check_event (const Event *event)
{
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (event, json);

  g_autoptr (GError) error = NULL;
  g_autoptr (Event) again = event_parse ((Text){ json->str, json->len }, &error);
  g_assert_no_error (error);
  g_assert_cmpmem (again, again->head.size, event, event->head.size);
}

void
fuzz_check_filter (const Filter *filter)
{
  g_autoptr (GString) first = g_string_new (NULL);
  filter_append_json (filter, first);

  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) object = json_parse ((Text){ first->str, first->len }, &error);
  g_assert_no_error (error);
  g_autoptr (Filter) again = filter_from_json (object, &error);
  g_assert_no_error (error);

  g_autoptr (GString) second = g_string_new (NULL);
  filter_append_json (again, second);
  g_assert_cmpstr (second->str, ==, first->str);
}

char *
fuzz_take_line (Text *input)
{
  const char *newline = memchr (input->data, '\n', input->length);
  size_t length = newline != NULL ? (size_t) (newline - input->data) : input->length;
  char *line = g_strndup (input->data, length);

  length += newline != NULL;
  *input = (Text){ input->data + length, input->length - length };
  return line;
}
