/* A few lines of GObject and GIO that most of the reader's types would otherwise repeat. */
#pragma once

#include <gio/gio.h>

#define RESOURCE(path) "/app/roost/Reader/" path

/* A signal without arguments or result. */
static inline void
declare_signal (GType type, const char *name)
{
  g_signal_new (name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

/* The same with a string as its argument. */
static inline void
declare_text_signal (GType type, const char *name)
{
  g_signal_new (name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

/* Calls `@method (@listener)` at each @signal of @source, for as long as both live. */
#define listen_to(source, signal, method, listener)                                                \
  g_signal_connect_object (source, signal, G_CALLBACK (method), listener, G_CONNECT_SWAPPED)

/* Cancels and clears *@cancellable, which may be NULL. */
static inline void
cancel_and_clear (GCancellable **cancellable)
{
  g_cancellable_cancel (*cancellable);
  g_clear_object (cancellable);
}

/* The same, and then puts a new one in its place, which is returned. */
static inline GCancellable *
cancel_and_renew (GCancellable **cancellable)
{
  cancel_and_clear (cancellable);
  return *cancellable = g_cancellable_new ();
}
