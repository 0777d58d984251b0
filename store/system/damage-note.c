#include "store/system/damage-note.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "store/system/watch.h"

static const int crash_signals[] = { SIGABRT, SIGBUS, SIGFPE, SIGSEGV };

/* A signal handler has no other way to get at these. */
static struct {
  char *path, *message;
  struct sigaction previous[NSIG];
} on_crash;

static char *
path_in (const char *directory)
{
  return g_build_filename (directory, DAMAGE_NOTE_NAME, NULL);
}

void
damage_note_leave (const char *directory)
{
  watch_touch (directory, DAMAGE_NOTE_NAME);
}

bool
damage_note_exists (const char *directory)
{
  g_autofree char *path = path_in (directory);
  return access (path, F_OK) == 0;
}

void
damage_note_remove (const char *directory)
{
  g_autofree char *path = path_in (directory);
  unlink (path);
}

static void
handle_crash (int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
  int fd = open (on_crash.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (fd >= 0)
    close (fd);
  G_GNUC_UNUSED ssize_t written =
      write (STDERR_FILENO, on_crash.message, strlen (on_crash.message));

  /* A fault comes again by itself when we return, with its address for a debugger or sanitizer. */
  sigaction (number, &on_crash.previous[number], NULL);
  if (info->si_code <= 0)
    raise (number);
}

void
damage_note_leave_on_crash (const char *directory)
{
  if (on_crash.path != NULL)
    return;

  on_crash.path = path_in (directory);
  on_crash.message = g_strdup_printf (
      "Roost has crashed, which damaged indexes can cause. No event is lost: roostd or\n"
      "`roost reindex` will now rebuild them. If that does not help, the user state may be\n"
      "damaged: restore %s/state from a backup, or move it away.\n",
      directory);

  struct sigaction action = { .sa_sigaction = handle_crash, .sa_flags = SA_SIGINFO };
  for (size_t i = 0; i < G_N_ELEMENTS (crash_signals); i++)
    sigaction (crash_signals[i], &action, &on_crash.previous[crash_signals[i]]);
}
