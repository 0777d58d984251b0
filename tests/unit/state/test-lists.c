#include <glib/gstdio.h>

#include "store/state/lists.h"
#include "store/state/reading-position.h"
#include "store/state/relay-numbers.h"
#include "store/system/watch.h"
#include "tests/support/support.h"

static uint64_t
revision_of (State *state)
{
  uint64_t revision = 0;
  g_assert_true (state_get_revision (state, &revision, NULL));
  return revision;
}

/* Whether watchers were woken since the last call. */
static bool
take_touch (const char *directory)
{
  g_autofree char *path = g_build_filename (directory, WATCH_STATE, NULL);
  return g_unlink (path) == 0;
}

static void
assert_list (State *state, StateList list, const char *expected)
{
  g_autoptr (GPtrArray) items = state_list_get (state, list, NULL);
  g_ptr_array_add (items, NULL);
  g_autofree char *joined = g_strjoinv (",", (char **) items->pdata);
  g_assert_cmpstr (joined, ==, expected);
}

static void
test_changes (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  const StateList list = STATE_LIST_MUTED_HASHTAGS;
  size_t changed = 0;
  g_assert_true (state_list_change (state, list, (const char *[]){ "#Tea", "CAFÉ", "tea", NULL },
                                    true, &changed, NULL));
  g_assert_cmpuint (changed, ==, 2);
  assert_list (state, list, "café,tea");
  assert_list (state, STATE_LIST_MUTED_WORDS, "");
  g_assert_true (take_touch (directory));

  g_assert_true (state_list_add (state, list, "TEA", NULL));
  g_assert_false (
      state_list_change (state, list, (const char *[]){ "milk", "#", NULL }, true, NULL, NULL));
  g_assert_false (state_list_add (state, STATE_LIST_FOLLOWS, "alice", NULL));
  g_assert_false (take_touch (directory));
  g_assert_cmpuint (revision_of (state), ==, 1);

  bool contained = false;
  g_assert_true (state_list_contains (state, list, "#TEA", &contained, NULL));
  g_assert_true (contained);
  g_assert_true (state_list_remove (state, list, "#tea", NULL));
  assert_list (state, list, "café");
  g_assert_cmpuint (revision_of (state), ==, 2);
}

static void
test_published_settings (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  const Pubkey follows[] = { *test_pubkey (3), *test_pubkey (4) };
  g_assert_true (state_publish_settings (state, test_pubkey (1), follows, 2, NULL));
  g_assert_true (state_publish_settings (state, test_pubkey (1), follows, 2, NULL));
  g_assert_cmpuint (revision_of (state), ==, 1);

  g_assert_true (state_publish_settings (state, test_pubkey (2), follows + 1, 1, NULL));
  assert_list (state, STATE_LIST_SETTINGS_FOLLOWS, TEST_HEX (test_pubkey (4)));
  Pubkey account;
  bool found = false;
  g_assert_true (state_get_account (state, &account, &found, NULL));
  g_assert_true (found && bytes32_equal (&account, test_pubkey (2)));

  g_assert_true (state_publish_settings (state, NULL, NULL, 0, NULL));
  g_assert_true (state_get_account (state, &account, &found, NULL));
  g_assert_false (found);
  g_autoptr (GArray) ever_used = state_list_get_keys (state, STATE_LIST_ACCOUNTS, NULL);
  g_assert_cmpuint (ever_used->len, ==, 2);
}

static void
test_reading_position (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  EventPosition saved = { 1700000000, *test_pubkey (1) }, loaded = { 0 };
  bool found = false;
  g_assert_true (reading_position_save (state, "home", &saved, NULL));
  g_assert_true (reading_position_load (state, "home", &loaded, &found, NULL));
  g_assert_true (found && event_position_compare (&saved, &loaded) == 0);
  g_assert_true (reading_position_save (state, "home", NULL, NULL));
  g_assert_true (reading_position_load (state, "home", &loaded, &found, NULL));
  g_assert_false (found);
  g_assert_false (take_touch (directory));
}

static void
test_relay_numbers (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  static const char *const urls[] = { "wss://b.invalid", "wss://a.invalid" };
  for (uint32_t i = 0; i < 2 * G_N_ELEMENTS (urls); i++) {
    g_autoptr (State) state = state_open (directory, NULL);
    uint32_t number = 0;
    g_autofree char *url = NULL;
    g_assert_true (relay_number_assign (state, urls[i % 2], &number, NULL));
    g_assert_cmpuint (number, ==, 1 + i % 2);
    g_assert_true (relay_number_get_url (state, number, &url, NULL));
    g_assert_cmpstr (url, ==, urls[i % 2]);
    g_assert_true (relay_number_find (state, "wss://c.invalid", &number, NULL));
    g_assert_cmpuint (number, ==, 0);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lists/changes", test_changes);
  g_test_add_func ("/lists/published-settings", test_published_settings);
  g_test_add_func ("/reading-position/round-trip", test_reading_position);
  g_test_add_func ("/relay-numbers/last", test_relay_numbers);
  return g_test_run ();
}
