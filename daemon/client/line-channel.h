/* Lines in both directions over a Unix socket, without blocking, in the thread-default main
 * context. No handler is called from within one of these functions, and a handler may call any of
 * them. */
#pragma once

#include "store/event/event.h"

typedef struct LineChannel LineChannel;

typedef struct {
  /* @line is borrowed and has no line end. Its data is NULL if it was longer than the limit. */
  void (*received) (void *data, Text line);

  /* The kernel has taken all that line_channel_flush() had left waiting. May be NULL. */
  void (*drained) (void *data);

  /* The peer will send no more, but still reads. May be NULL. */
  void (*ended) (void *data);

  /* The peer has gone and all that it sent was received, or line_channel_close() was called. */
  void (*closed) (void *data);
} LineHandlers;

/* Takes over @fd, which does not block. @handlers is static. */
LineChannel *line_channel_new (int fd, size_t max_line, const LineHandlers *handlers, void *data);
void line_channel_free (LineChannel *channel);

/* A line is written in place: append it to the buffer that the first returns, leaving what is
 * already there alone, then call the second. Nothing is sent before line_channel_flush(). */
GString *line_channel_begin_line (LineChannel *channel);
void line_channel_end_line (LineChannel *channel);

/* Sends the finished lines in one write. If the peer is slow the rest follows by itself. */
void line_channel_flush (LineChannel *channel);

/* How many bytes the kernel has yet to take. */
size_t line_channel_get_backlog (const LineChannel *channel);

/* Stops or resumes `received`. */
void line_channel_set_paused (LineChannel *channel, bool paused);

/* That of its GSource, which is G_PRIORITY_DEFAULT at first. */
void line_channel_set_priority (LineChannel *channel, int priority);

/* Has `closed` called soon, dropping what is unsent. */
void line_channel_close (LineChannel *channel);

/* During `received`: takes the descriptor that was sent with that line, or returns -1. */
int line_channel_take_fd (LineChannel *channel);
