/* The ROOST commands of the Unix socket: a table of names, and the calls that are under way.
 *
 * Each topic has a file beside this one, whose TOPIC_commands_add() calls commands_add(). */
#pragma once

#include <gio/gio.h>
#include <jansson.h>

#include "store/error.h"

typedef struct Commands Commands;

/* One use of a command. It lives until it is answered, which must happen exactly once, at any
 * later time and from any thread, even if the client has gone or the daemon is stopping. */
typedef struct Call Call;

typedef void (*CommandFunc) (Call *call, void *data);

typedef enum {
  COMMAND_ON_LOOP,  /* it neither blocks nor takes long */
  COMMAND_IN_ORDER, /* on a worker thread; the client's later messages wait for the answer */
  COMMAND_LONG,     /* on a thread of its own, for as long as it takes */
} CommandPlace;

/* @name is static. @data must last until commands_free(). */
void commands_add (Commands *commands, const char *name, CommandPlace place, CommandFunc func,
                   void *data);

const char *call_get_name (const Call *call);

/* Always an object; borrowed. */
json_t *call_get_arguments (const Call *call);

/* json_unpack() of the arguments. If that fails the call is answered, and false is returned. */
bool call_unpack (Call *call, const char *format, ...);

/* The descriptor that the client sent along, or -1. It is closed when the call is answered. */
int call_get_fd (const Call *call);

/* Cancelled, on the loop, when the client sends CLOSE or goes, or the daemon stops. Borrowed. */
GCancellable *call_get_cancellable (const Call *call);

/* Sends ["PROGRESS", id, @report] ahead of the answer, and takes over @report. */
void call_report (Call *call, json_t *report);

/* The answers. Each takes over its last argument. */
void call_reply (Call *call, json_t *result);       /* an object, or NULL for an empty one */
void call_reply_text (Call *call, GString *result); /* an object as JSON, on one line */
void call_fail (Call *call, GError *error);

/* call_fail() if there is an @error and else call_reply(), for use as a callback. It borrows both.
 */
void call_answer (json_t *result, const GError *error, void *call);

/* For the daemon and its sessions. */

Commands *commands_new (void);

/* Cancels every call, and waits for those that run on threads. No more may be started. */
void commands_stop (Commands *commands);

/* Every call must have been answered. */
void commands_free (Commands *commands);

/* Gets each message for the client, on the loop, and never once the call is cancelled. */
typedef void (*CallOutputFunc) (const GString *message, bool is_last, void *data);

/* Starts a command, taking a reference to @arguments and taking over @fd. @id is the client's name
 * for the call. Sets @place; @output is not called before this returns. */
bool commands_start (Commands *commands, const char *name, const char *id, json_t *arguments,
                     int fd, GCancellable *cancellable, CallOutputFunc output, void *data,
                     CommandPlace *place, GError **error);
