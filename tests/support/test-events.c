#include "tests/support/support.h"

#include <pthread.h>

#include "store/event/event-builder.h"
#include "store/event/json-string.h"

const SigningKey *
test_key (unsigned author)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static GHashTable *keys;

  pthread_mutex_lock (&lock);
  if (keys == NULL)
    keys = g_hash_table_new (NULL, NULL);
  SigningKey *key = g_hash_table_lookup (keys, GUINT_TO_POINTER (author));
  if (key == NULL) {
    g_autofree char *seed = g_strdup_printf ("test key %u", author);
    key = signing_key_new_from_seed (seed);
    g_hash_table_insert (keys, GUINT_TO_POINTER (author), key);
  }
  pthread_mutex_unlock (&lock);
  return key;
}

const Pubkey *
test_pubkey (unsigned author)
{
  return signing_key_get_pubkey (test_key (author));
}

G_GNUC_PRINTF (1, 0)
static char *
format_json (const char *format, va_list arguments)
{
  return g_strdelimit (g_strdup_vprintf (format, arguments), "'", '"');
}

Event *
test_event (uint16_t kind, unsigned author, int64_t created_at, const char *content,
            const char *tags, ...)
{
  va_list arguments;

  va_start (arguments, tags);
  g_autofree char *tags_json = tags != NULL ? format_json (tags, arguments) : NULL;
  va_end (arguments);

  Event *event = event_new (kind, created_at, NULL, tags_json, content);
  event_sign (event, test_key (author));
  return event;
}

static json_t *
parse_json (const char *text)
{
  g_autoptr (GError) error = NULL;
  json_t *json = json_parse (text_of (text), &error);

  g_assert_no_error (error);
  return json;
}

json_t *
test_json (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = format_json (format, arguments);
  va_end (arguments);
  return parse_json (text);
}

Filter *
test_filter (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = format_json (format, arguments);
  va_end (arguments);

  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) json = parse_json (text);
  Filter *filter = filter_from_json (json, &error);
  g_assert_no_error (error);
  return filter;
}
