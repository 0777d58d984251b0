#include "store/system/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "store/system/disk.h"

/* GFileMonitor holds changes back to merge them, which would delay every live note. */
struct Watch {
  int fd;
  GSource *source;
  char *name;
  WatchFunc func;
  void *data;
};

static gboolean
on_readable (int fd, GIOCondition condition G_GNUC_UNUSED, void *data)
{
  Watch *watch = data;
  bool touched = false;
  _Alignas(struct inotify_event) char buffer[4096];

  for (ssize_t size; (size = read (fd, buffer, sizeof buffer)) > 0;) {
    for (const char *next = buffer; next < buffer + size;) {
      const struct inotify_event *event = (const struct inotify_event *) next;
      touched |= (event->mask & IN_Q_OVERFLOW) != 0 ||
                 (event->len > 0 && g_str_equal (event->name, watch->name));
      next += sizeof *event + event->len;
    }
  }

  if (touched)
    watch->func (watch->data);
  return G_SOURCE_CONTINUE;
}

Watch *
watch_new (const char *directory, const char *name, WatchFunc func, void *data, GError **error)
{
  if (!disk_make_directory (directory, error))
    return NULL;

  g_autoptr (Watch) watch = g_new (Watch, 1);
  *watch = (Watch){ .name = g_strdup (name), .func = func, .data = data };
  watch->fd = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);
  if (watch->fd < 0 || inotify_add_watch (watch->fd, directory, IN_CLOSE_WRITE | IN_MOVED_TO) < 0) {
    roost_set_errno (error, errno, "cannot watch %s", directory);
    return NULL;
  }

  watch->source = g_unix_fd_source_new (watch->fd, G_IO_IN);
  g_source_set_callback (watch->source, G_SOURCE_FUNC (on_readable), watch, NULL);
  g_source_attach (watch->source, g_main_context_get_thread_default ());
  return g_steal_pointer (&watch);
}

void
watch_free (Watch *watch)
{
  if (watch->source != NULL) {
    g_source_destroy (watch->source);
    g_source_unref (watch->source);
  }
  if (watch->fd >= 0)
    close (watch->fd);
  g_free (watch->name);
  g_free (watch);
}

void
watch_touch (const char *directory, const char *name)
{
  g_autofree char *path = g_build_filename (directory, name, NULL);
  int fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (fd >= 0)
    close (fd);
}
