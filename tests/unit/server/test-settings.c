#include <sys/stat.h>
#include <unistd.h>

#include "daemon/config/config.h"
#include "store/event/reference.h"
#include "tests/support/support.h"

#define NSEC "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5"
#define VALUES(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct {
  ScratchDir *directory;
  Paths *paths;
} Fixture;

static void
set_up (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  fixture->directory = scratch_dir_new ();
  fixture->paths = paths_new (fixture->directory);
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  paths_free (fixture->paths);
  scratch_dir_free (fixture->directory);
}

static void
write_file (Fixture *fixture, const char *text)
{
  g_assert_true (g_file_set_contents (fixture->paths->settings, text, -1, NULL));
}

static char *
read_file (const char *path)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
assert_file (Fixture *fixture, const char *expected)
{
  g_autofree char *text = read_file (fixture->paths->settings);

  g_assert_cmpstr (text, ==, expected);
}

static Settings *
load (Fixture *fixture, const char *text)
{
  g_autoptr (GError) error = NULL;

  write_file (fixture, text);
  Settings *settings = settings_load (fixture->paths->settings, NULL, &error);
  g_assert_no_error (error);
  return settings;
}

static void
assert_list (const GPtrArray *list, const char *const *expected)
{
  g_assert_cmpuint (list->len, ==, g_strv_length ((char **) expected));
  for (unsigned i = 0; i < list->len; i++)
    g_assert_cmpstr (list->pdata[i], ==, expected[i]);
}

static void
test_defaults (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autoptr (Settings) settings = settings_load (fixture->paths->settings, NULL, NULL);
  g_auto (GStrv) none = config_get (fixture->paths, "account", NULL);

  g_assert_null (settings->account);
  g_assert_null (settings->listen);
  g_assert_null (settings->proxy);
  g_assert_false (settings->read_through || settings->allow_private_hosts || settings->background);
  g_assert_cmpuint (settings->history_days, ==, 30);
  g_assert_cmpuint (settings->max_size, ==, UINT64_C (4) << 30);
  g_assert_cmpint (settings->media, ==, MEDIA_FOLLOWS);
  g_assert_cmpuint (settings->lookup_relays->len, ==, 3);
  g_assert_nonnull (none);
  g_assert_null (none[0]);
}

static void
test_as_people_write_it (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *npub = reference_encode_npub (test_pubkey (1));
  g_autofree char *text = g_strdup_printf (
      "\xef\xbb\xbf# caf\xe9\r\n[Roost]\r\n  Account = \"nostr:%s\"  # me\r\n"
      "relay=wss://a.invalid;wss://b.invalid;\rrelay = ws://[::1]:7, wss://c.invalid/x\n"
      "mirror = {\"#t\": [\"a #b\", \"c;d\"]} # why\nmirror={}\nfallback-relay =\nhistory =\n"
      "max_size\u00a0= 1.5\u00a0GB\nlisten = [::1]:80\nproxy = localhost:9080\noffline = Yes\n"
      "allow-origin = HTTPS://App.invalid:443/ http://a.invalid:8080",
      npub);
  g_autoptr (Settings) settings = load (fixture, text);
  const char *const *relays =
      VALUES ("wss://a.invalid", "wss://b.invalid", "ws://[::1]:7", "wss://c.invalid/x");

  g_assert_true (bytes32_equal (settings->account, test_pubkey (1)));
  assert_list (settings->relays, relays);
  assert_list (settings->lookup_relays, relays);
  assert_list (settings->allowed_origins, VALUES ("https://app.invalid", "http://a.invalid:8080"));
  g_assert_cmpuint (settings->fallback_relays->len, ==, 0);
  g_assert_cmpuint (settings->mirrors->len, ==, 2);
  g_assert_cmpuint (((Filter *) settings->mirrors->pdata[0])->tags[0].count, ==, 2);
  g_assert_cmpuint (settings->history_days, ==, 30);
  g_assert_cmpuint (settings->max_size, ==, 1500000000);
  g_assert_cmpstr (settings->listen->host, ==, "::1");
  g_assert_cmpuint (settings->listen->port, ==, 80);
  g_assert_cmpstr (settings->proxy, ==, "http://localhost:9080");
  g_assert_true (settings->offline);
}

static void
test_faults (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const char *const cases[][2] = {
    { "\n\nrelays = wss://a.invalid", ":3: there is no setting 'relays'; did you mean 'relay'?" },
    { "history = 1\r\nhistory = 2", ":2: history: already set on line 1" },
    { "[other]", ":1: the only group" },
    { "offline", ":1: expected NAME = VALUE" },
    { "offline = maybe", "offline: 'maybe': expected true or false" },
    { "history = -1", "history: '-1'" },
    { "history = 2 weeks", "history: '2 weeks'" },
    { "max-size = 4", "max-size: '4'" },
    { "max-size = 1,5 GB", "max-size: '1,5 GB'" },
    { "max-size = 99999999999 TB", "max-size: " },
    { "relay = wss://a.invalid b.invalid", "relay: 'b.invalid'" },
    { "relay = ws://+/path", "relay: " },
    { "relay = wss://caf\xe9.invalid", "not UTF-8" },
    { "proxy = socks5://127.0.0.1:9050", "HTTP proxy" },
    { "proxy = me:hunter2@127.0.0.1:9050", "proxy: expected" },
    { "listen = 65536", "listen: " },
    { "listen = :4869", "listen: " },
    { "allow-origin = *", "allow-origin: " },
    { "allow-origin = https://a.invalid/app", "without a path" },
    { "mirror = {\"kinds\": \"1\"}", "kinds" },
    { "account = " NSEC, "account: that is a secret key" },
    { "relay = " NSEC, "secret key" },
    { NSEC " = 1", "secret key" },
    { NSEC, "expected NAME" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;

    write_file (fixture, cases[i][0]);
    g_assert_null (settings_load (fixture->paths->settings, NULL, &error));
    if (strstr (error->message, cases[i][1]) == NULL)
      g_test_fail_printf ("for \"%s\": %s", cases[i][0], error->message);
    g_assert_null (strstr (error->message, "vl029mgp"));
  }
}

static void
test_edits_keep_the_rest (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  const Paths *paths = fixture->paths;
  g_autoptr (GError) error = NULL;

  write_file (fixture, "# mine\nhistory=x # a week\nrelay = wss://a.invalid # slow\n"
                       "nonsense\nrelay = wss://b.invalid # fast\n; end");
  g_assert_true (config_set (paths, "history", VALUES ("7"), NULL));
  g_assert_true (config_add (paths, "relay", "wss://B.invalid/ wss://c.invalid", NULL));
  g_assert_true (config_remove (paths, "relay", "wss://a.invalid/", NULL));
  g_assert_true (config_set (paths, "mirror", VALUES ("{\n\"kinds\": [1, 7]\n}"), NULL));

  const char *expected = "# mine\nhistory = 7 # a week\nrelay = wss://b.invalid # fast\n"
                         "relay = wss://c.invalid\n# slow\nnonsense\n; end\n"
                         "mirror = { \"kinds\": [1, 7] }\n";
  assert_file (fixture, expected);

  g_assert_false (config_set (paths, "account", VALUES (NSEC), NULL));
  g_assert_false (config_set (paths, "history", VALUES ("1\nlisten = 1"), NULL));
  g_assert_false (config_add (paths, "history", "1", NULL));
  g_assert_false (config_remove (paths, "relay", "wss://a.invalid", &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_NOT_FOUND);
  assert_file (fixture, expected);
}

static void
test_edits_of_defaults (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  const Paths *paths = fixture->paths;
  g_autofree char *npub = reference_encode_npub (test_pubkey (1));
  struct stat status;

  g_assert_true (config_remove (paths, "fallback-relay", "wss://nos.lol", NULL));
  assert_file (fixture, "[roost]\nfallback-relay = wss://relay.primal.net\n"
                        "fallback-relay = wss://nostr.mom\n");
  g_assert_cmpint (stat (paths->settings, &status), ==, 0);
  g_assert_cmpuint (status.st_mode & 0777, ==, 0600);

  g_assert_true (config_set (paths, "fallback-relay", NULL, NULL));
  g_assert_true (config_add (paths, "follow", npub, NULL));
  g_assert_true (config_remove (paths, "follow", TEST_HEX (test_pubkey (1)), NULL));
  assert_file (fixture, "[roost]\n");
}

static void
test_a_link_is_written_through (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *target = g_build_filename (fixture->directory, "dotfile", NULL);

  g_assert_true (g_file_set_contents (target, "# kept\n", -1, NULL));
  g_assert_cmpint (symlink ("dotfile", fixture->paths->settings), ==, 0);
  g_assert_true (config_set (fixture->paths, "media", VALUES ("none"), NULL));

  g_autofree char *text = read_file (target);
  g_assert_cmpstr (text, ==, "# kept\nmedia = none\n");
}

static void *
add_hosts (void *paths)
{
  for (int i = 0; i < 5; i++) {
    g_autofree char *host = g_strdup_printf ("h%p-%d.invalid", (void *) g_thread_self (), i);

    g_assert_true (config_add (paths, "allow-host", host, NULL));
  }
  return NULL;
}

static void
test_edits_at_once_lose_nothing (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  GThread *other = g_thread_new ("editor", add_hosts, fixture->paths);

  add_hosts (fixture->paths);
  g_thread_join (other);

  g_auto (GStrv) hosts = config_get (fixture->paths, "allow-host", NULL);
  g_assert_cmpuint (g_strv_length (hosts), ==, 10);
}

static char *
read_source (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, name, NULL);
  g_autofree char *text = read_file (path);
  GString *plain = g_string_new (text);

  g_string_replace (plain, "\\-", "-", 0);
  return g_string_free (plain, false);
}

static void
test_the_manual_has_every_setting (Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  g_autofree char *sample = read_source ("data/roost.conf");
  g_autofree char *guide = read_source ("docs/configuration.md");
  g_autofree char *file_page = read_source ("data/roost.conf.5");
  g_autofree char *daemon_page = read_source ("data/roostd.1");
  g_autoptr (GString) enabled = g_string_new (sample);

  for (const Setting *setting = setting_table (); setting->name != NULL; setting++) {
    g_autofree char *comment = g_strdup_printf ("#%s = ", setting->name);
    g_autofree char *row = g_strdup_printf ("| `%s` |", setting->name);
    g_autofree char *flag = g_strdup_printf ("--%s", setting->name);

    g_assert_cmpuint (g_string_replace (enabled, comment, comment + 1, 0), ==, 1);
    g_assert_nonnull (strstr (guide, row));
    g_assert_nonnull (strstr (file_page, setting->name));
    g_assert_cmpint (strstr (daemon_page, flag) != NULL, ==, setting->is_flag);
  }

  g_string_replace (enabled, "npub1...", TEST_HEX (test_pubkey (1)), 0);
  settings_unref (load (fixture, enabled->str));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
#define ADD(name, func) g_test_add ("/settings/" name, Fixture, NULL, set_up, func, tear_down)
  ADD ("defaults", test_defaults);
  ADD ("as-people-write-it", test_as_people_write_it);
  ADD ("faults", test_faults);
  ADD ("edits-keep-the-rest", test_edits_keep_the_rest);
  ADD ("edits-of-defaults", test_edits_of_defaults);
  ADD ("a-link-is-written-through", test_a_link_is_written_through);
  ADD ("edits-at-once-lose-nothing", test_edits_at_once_lose_nothing);
  ADD ("the-manual-has-every-setting", test_the_manual_has_every_setting);
  return g_test_run ();
}
