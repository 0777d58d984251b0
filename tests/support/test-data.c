#include "tests/support/support.h"

#include <gio/gio.h>

#include "store/event/event-json.h"

char *
test_data_path (const char *name)
{
  const char *folder = g_getenv ("ROOST_TEST_DATA");
  const char *source = g_getenv ("G_TEST_SRCDIR");
  g_autofree char *path = folder != NULL ? g_build_filename (folder, name, NULL)
                                         : g_build_filename (source != NULL ? source : ".", "..",
                                                             "shared", "data", name, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  g_test_skip_printf ("%s is missing; ROOST_TEST_DATA names its folder", name);
  return NULL;
}

GPtrArray *
test_real_events (void)
{
  g_autofree char *path = test_data_path ("real-events.jsonl.gz");
  if (path == NULL)
    return NULL;

  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) packed = g_file_read (file, NULL, &error);
  g_assert_no_error (error);
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) plain =
      g_converter_input_stream_new (G_INPUT_STREAM (packed), G_CONVERTER (gzip));
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (plain);
  GPtrArray *events = event_list_new ();

  for (;;) {
    size_t length = 0;
    g_autofree char *line = g_data_input_stream_read_line (lines, &length, NULL, &error);
    g_assert_no_error (error);
    if (line == NULL)
      return events;
    g_ptr_array_add (events, event_parse ((Text){ line, length }, &error));
    g_assert_no_error (error);
  }
}
