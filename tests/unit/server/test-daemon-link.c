/* Against the real roostd, which lies in the same build tree. */
#include <signal.h>

#include "daemon/client/daemon-link.h"
#include "store/stated-limits.h"
#include "tests/support/support.h"

static const char *const flags[] = { "--offline", "--log-level", "warning", NULL };

typedef struct {
  bool has_come;
  json_t *result;
  GError *error;
} Answer;

static void
answer_clear (Answer *answer)
{
  json_decref (answer->result);
  g_clear_error (&answer->error);
  *answer = (Answer){ 0 };
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Answer, answer_clear)

static void
on_reply (json_t *result, const GError *error, void *data)
{
  answer_clear (data);
  *(Answer *) data =
      (Answer){ true, json_incref (result), error != NULL ? g_error_copy (error) : NULL };
}

static void
on_changed (const GError *problem, void *data)
{
  on_reply (NULL, problem, data);
}

static Answer
call (DaemonLink *link, const char *command, json_t *arguments, GCancellable *cancellable)
{
  Answer answer = { 0 };

  daemon_link_call (link, command, arguments, cancellable, on_reply, &answer);
  g_assert_false (answer.has_come);
  RUN_UNTIL (answer.has_come);
  return answer;
}

static pid_t
daemon_pid (DaemonLink *link)
{
  g_auto (Answer) status = call (link, "status", NULL, NULL);

  g_assert_no_error (status.error);
  return (pid_t) json_integer_value (json_object_get (status.result, "pid"));
}

static void
wait_for_exit (pid_t pid)
{
  while (kill (pid, 0) == 0 || g_main_context_pending (NULL))
    if (!g_main_context_iteration (NULL, false))
      g_usleep (5000);
}

static void
test_starts_restarts_and_leaves (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (Paths) paths = paths_new (directory);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_auto (Answer) state = { 0 };
  DaemonLink *link = daemon_link_new (paths, on_changed, &state);

  g_auto (Answer) absent = call (link, "status", NULL, NULL);
  g_assert_error (absent.error, ROOST_ERROR, ROOST_ERROR_NOT_FOUND);

  daemon_link_keep_running (link, flags);
  pid_t first = daemon_pid (link);
  g_assert_no_error (state.error);

  g_auto (Answer) unknown = call (link, "dance", NULL, NULL);
  g_assert_error (unknown.error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);

  g_autofree char *filler = g_strnfill (LIMIT_MESSAGE_BYTES, 'x');
  g_auto (Answer) too_long = call (link, "kv", json_pack ("{ss}", "value", filler), NULL);
  g_assert_error (too_long.error, ROOST_ERROR, ROOST_ERROR_LIMIT);

  g_cancellable_cancel (cancelled);
  g_auto (Answer) given_up = call (link, "status", NULL, cancelled);
  g_assert_error (given_up.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_assert_cmpint (first, >, 0);
  kill (first, SIGKILL);
  RUN_UNTIL (state.error != NULL);
  RUN_UNTIL (state.error == NULL);
  pid_t second = daemon_pid (link);
  g_assert_cmpint (second, !=, first);

  daemon_link_free (link);
  wait_for_exit (second);
}

static void
test_says_why_it_would_not_start (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (Paths) paths = paths_new (directory);
  g_auto (Answer) state = { 0 };
  g_autoptr (DaemonLink) link = daemon_link_new (paths, on_changed, &state);

  g_assert_true (g_file_set_contents (paths->settings, "history = soon\n", -1, NULL));
  daemon_link_keep_running (link, flags);

  g_auto (Answer) status = call (link, "status", NULL, NULL);
  g_assert_nonnull (strstr (status.error->message, "roost.conf:1: history"));
  g_assert_cmpstr (state.error->message, ==, status.error->message);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/daemon-link/starts-restarts-and-leaves", test_starts_restarts_and_leaves);
  g_test_add_func ("/daemon-link/says-why-it-would-not-start", test_says_why_it_would_not_start);
  return g_test_run ();
}
