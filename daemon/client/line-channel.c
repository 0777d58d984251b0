#include "daemon/client/line-channel.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/client/byte-queue.h"

#define READ_BYTES 65536

struct LineChannel {
  GSource source;
  int fd;
  void *poll_tag; /* NULL once the peer has hung up, as poll() would report that without end */
  GIOCondition polled;
  const LineHandlers *handlers;
  void *data;

  ByteQueue input;
  size_t max_line;
  size_t scanned;   /* how much of the input is known to hold no line end */
  bool skipping;    /* the rest of a line that was too long */
  bool unfinished;  /* the input may hold whole lines, as it was paused */
  int passed_fd;    /* or -1 */
  size_t fd_offset; /* how much of the input lies before the end of the bytes that brought it */

  ByteQueue output;
  bool waiting; /* for the kernel to take more */

  bool paused, at_end, end_reported, closing;
};

static void
update_polling (LineChannel *channel)
{
  GIOCondition wanted =
      (channel->paused || channel->at_end ? 0 : G_IO_IN) | (channel->waiting ? G_IO_OUT : 0);

  if (channel->poll_tag != NULL && wanted != channel->polled)
    g_source_modify_unix_fd (&channel->source, channel->poll_tag, wanted);
  channel->polled = wanted;
}

static void
drop_passed_fd (LineChannel *channel)
{
  if (channel->passed_fd >= 0)
    close (channel->passed_fd);
  channel->passed_fd = -1;
}

static void
read_input (LineChannel *channel)
{
  char bytes[READ_BYTES];
  union {
    struct cmsghdr header;
    char space[CMSG_SPACE (sizeof (int))];
  } control;
  struct iovec vector = { bytes, sizeof bytes };
  struct msghdr message = {
    .msg_iov = &vector,
    .msg_iovlen = 1,
    .msg_control = &control,
    .msg_controllen = CMSG_LEN (sizeof (int)), /* the kernel closes any but the first */
  };
  ssize_t count = recvmsg (channel->fd, &message, MSG_CMSG_CLOEXEC);

  if (count <= 0) {
    channel->at_end = count == 0 || (errno != EAGAIN && errno != EINTR);
    /* A last line need not have its line end. */
    if (channel->at_end && byte_queue_peek (&channel->input).length > 0)
      g_string_append_c (channel->input.bytes, '\n');
    return;
  }

  g_string_append_len (channel->input.bytes, bytes, count);
  if (CMSG_FIRSTHDR (&message) != NULL && control.header.cmsg_type == SCM_RIGHTS) {
    drop_passed_fd (channel);
    memcpy (&channel->passed_fd, CMSG_DATA (&control.header), sizeof (int));
    channel->fd_offset = byte_queue_peek (&channel->input).length;
  }
}

static bool
is_receiving (LineChannel *channel)
{
  return !channel->paused && !channel->closing && !g_source_is_destroyed (&channel->source);
}

/* False if the input holds no line to deal with. */
static bool
deliver_line (LineChannel *channel)
{
  Text input = byte_queue_peek (&channel->input);
  const char *end = memchr (input.data + channel->scanned, '\n', input.length - channel->scanned);
  size_t length = end != NULL ? (size_t) (end - input.data) : input.length;
  size_t used = length + (end != NULL);

  if (length > 0 && input.data[length - 1] == '\r')
    length--;
  if (end == NULL && length <= channel->max_line) {
    channel->scanned = input.length;
    return false;
  }

  channel->fd_offset -= MIN (channel->fd_offset, used);
  if (length > 0 && !channel->skipping)
    channel->handlers->received (
        channel->data, length <= channel->max_line ? (Text){ input.data, length } : (Text){ 0 });
  if (channel->fd_offset == 0)
    drop_passed_fd (channel);

  channel->skipping = end == NULL;
  channel->scanned = 0;
  byte_queue_drop (&channel->input, used);
  return true;
}

static void
receive (LineChannel *channel, bool readable)
{
  if (readable && !channel->unfinished && !channel->at_end)
    read_input (channel);

  channel->unfinished = true;
  while (channel->unfinished && is_receiving (channel))
    channel->unfinished = deliver_line (channel);
}

static void
write_output (LineChannel *channel)
{
  Text output = byte_queue_peek (&channel->output);
  ssize_t count =
      output.length > 0 ? send (channel->fd, output.data, output.length, MSG_NOSIGNAL) : 0;

  /* A peer that has gone may have left lines for us, so only its output is given up. */
  if (count < 0)
    count = errno == EAGAIN || errno == EINTR ? 0 : (ssize_t) output.length;
  byte_queue_drop (&channel->output, count);
  channel->waiting = (size_t) count < output.length;
}

static gboolean
is_due (GSource *source)
{
  LineChannel *channel = (LineChannel *) source;

  return channel->closing ||
         (!channel->paused && (channel->unfinished || channel->poll_tag == NULL));
}

static gboolean
prepare (GSource *source, int *timeout)
{
  *timeout = -1;
  return is_due (source);
}

static gboolean
dispatch (GSource *source, G_GNUC_UNUSED GSourceFunc callback, G_GNUC_UNUSED void *data)
{
  LineChannel *channel = (LineChannel *) source;
  GIOCondition ready =
      channel->poll_tag != NULL ? g_source_query_unix_fd (source, channel->poll_tag) : G_IO_HUP;
  bool hung_up = (ready & (G_IO_HUP | G_IO_ERR)) != 0;

  if (hung_up && channel->poll_tag != NULL)
    g_source_remove_unix_fd (source, g_steal_pointer (&channel->poll_tag));

  if (channel->waiting && (hung_up || (ready & G_IO_OUT) != 0)) {
    write_output (channel);
    if (!channel->waiting && channel->handlers->drained != NULL)
      channel->handlers->drained (channel->data);
  }
  if (is_receiving (channel))
    receive (channel, hung_up || (ready & G_IO_IN) != 0);
  if (g_source_is_destroyed (source))
    return G_SOURCE_REMOVE;

  bool all_received = channel->at_end && !channel->unfinished;
  if (channel->closing || (all_received && hung_up)) {
    channel->handlers->closed (channel->data);
    return G_SOURCE_REMOVE;
  }

  update_polling (channel);
  if (all_received && !channel->end_reported && channel->handlers->ended != NULL) {
    channel->end_reported = true;
    channel->handlers->ended (channel->data);
  }
  return G_SOURCE_CONTINUE;
}

static void
finalize (GSource *source)
{
  LineChannel *channel = (LineChannel *) source;

  drop_passed_fd (channel);
  close (channel->fd);
  byte_queue_clear (&channel->input);
  byte_queue_clear (&channel->output);
}

LineChannel *
line_channel_new (int fd, size_t max_line, const LineHandlers *handlers, void *data)
{
  static GSourceFuncs funcs = {
    .prepare = prepare, .check = is_due, .dispatch = dispatch, .finalize = finalize
  };
  LineChannel *channel = (LineChannel *) g_source_new (&funcs, sizeof (LineChannel));

  channel->fd = fd;
  channel->polled = G_IO_IN;
  channel->poll_tag = g_source_add_unix_fd (&channel->source, fd, channel->polled);
  channel->handlers = handlers;
  channel->data = data;
  channel->max_line = max_line;
  channel->passed_fd = -1;
  channel->input = byte_queue_new ();
  channel->output = byte_queue_new ();
  g_source_attach (&channel->source, g_main_context_get_thread_default ());
  return channel;
}

void
line_channel_free (LineChannel *channel)
{
  g_source_destroy (&channel->source);
  g_source_unref (&channel->source);
}

GString *
line_channel_begin_line (LineChannel *channel)
{
  return channel->output.bytes;
}

void
line_channel_end_line (LineChannel *channel)
{
  g_string_append_c (channel->output.bytes, '\n');
}

void
line_channel_flush (LineChannel *channel)
{
  if (!channel->waiting) {
    write_output (channel);
    update_polling (channel);
  }
}

size_t
line_channel_get_backlog (const LineChannel *channel)
{
  return byte_queue_peek (&channel->output).length;
}

void
line_channel_set_paused (LineChannel *channel, bool paused)
{
  channel->paused = paused;
  update_polling (channel);
}

void
line_channel_set_priority (LineChannel *channel, int priority)
{
  g_source_set_priority (&channel->source, priority);
}

void
line_channel_close (LineChannel *channel)
{
  channel->closing = true;
}

int
line_channel_take_fd (LineChannel *channel)
{
  int fd = channel->fd_offset == 0 ? channel->passed_fd : -1;

  if (fd >= 0)
    channel->passed_fd = -1;
  return fd;
}
