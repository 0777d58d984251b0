/* Runs a fuzz target, without libFuzzer, on each file of a folder and on its shorter prefixes. */
#include "tests/fuzz/fuzz.h"

enum {
  PREFIXES = 64
};

static void
replay (const void *path)
{
  g_autofree char *bytes = NULL;
  size_t size;
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  for (size_t i = 0; i <= PREFIXES; i++)
    LLVMFuzzerTestOneInput ((const uint8_t *) bytes, size * i / PREFIXES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);

  g_autoptr (GDir) folder = g_dir_open (argv[1], 0, NULL);
  g_assert_nonnull (folder);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;) {
    g_autofree char *test = g_strconcat ("/seeds/", name, NULL);
    g_test_add_data_func_full (test, g_build_filename (argv[1], name, NULL), replay, g_free);
  }
  return g_test_run ();
}
