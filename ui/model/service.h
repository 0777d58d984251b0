/* The reader's line to roostd, which does all its network traffic. Main thread only.
 *
 * Signals: "connected", and "status" after each change of the connection and each fresh status. */
#pragma once

#include "daemon/client/daemon-link.h"
#include "store/text/pointer.h"

#define ROOST_TYPE_SERVICE (roost_service_get_type ())
G_DECLARE_FINAL_TYPE (RoostService, roost_service, ROOST, SERVICE, GObject)

enum {
  SERVICE_POLL_SECONDS = 2,
  SERVICE_RATE_SAMPLES = 60,
};

typedef enum {
  SERVICE_STOPPED,
  SERVICE_STARTING,
  SERVICE_OFFLINE,
  SERVICE_IDLE,
  SERVICE_CATCHING_UP,
  SERVICE_LIVE,
} ServiceMode;

/* Connects to a daemon that is running, but starts none. With @offline, every call that could
 * reach a host fails, even if that daemon is online. */
RoostService *roost_service_new (const Paths *paths, bool offline);

/* From now on, starts a daemon whenever there is none. */
void roost_service_keep_running (RoostService *self);

ServiceMode roost_service_get_mode (RoostService *self);

/* Why the mode is SERVICE_STOPPED, or NULL. */
const GError *roost_service_get_problem (RoostService *self);

/* The member @name of the object @part in the last status (docs/socket.md), or with a NULL @name
 * the part itself. NULL if there is none. */
json_t *roost_service_get_status (RoostService *self, const char *part, const char *name);

/* SERVICE_RATE_SAMPLES rates in new events a second, oldest first. */
const double *roost_service_get_rates (RoostService *self);

/* As daemon_link_call(), but @reply is not called once @cancellable has been cancelled, so @data
 * need live only until then. */
void roost_service_call (RoostService *self, const char *command, json_t *arguments,
                         GCancellable *cancellable, DaemonReplyFunc reply, void *data);

/* Fetches a person's notes or a note's thread, from the relay that @pointer hints at too. */
void roost_service_fetch (RoostService *self, const Pointer *pointer, GCancellable *cancellable,
                          DaemonReplyFunc reply, void *data);
