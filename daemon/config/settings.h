/* The settings: roost.conf, under whatever flags roostd was given (docs/configuration.md). */
#pragma once

#include "daemon/config/setting-table.h"
#include "store/filter/filter.h"

typedef enum {
  MEDIA_FOLLOWS,
  MEDIA_ALL,
  MEDIA_NONE,
} MediaPolicy;

typedef enum {
  LOG_ERROR,
  LOG_WARNING,
  LOG_INFO,
  LOG_DEBUG,
} LogLevel;

#define HISTORY_ALL UINT32_MAX
#define MAX_SIZE_NONE UINT64_MAX

typedef struct {
  char *host;    /* a numeric address without brackets, or NULL for both 127.0.0.1 and ::1 */
  uint16_t port; /* 0 asks for any free one */
} ListenAddress;

/* Checked values, defaults filled in. Read-only, so any thread may hold a reference. Lists are
 * never NULL. */
typedef struct {
  Pubkey *account; /* or NULL */
  GArray *follows; /* Pubkey */

  /* ws:// or wss:// URLs as the user typed them. Where `relay` is set, it takes the place of the
   * built-in lookup and fallback relays, so those two lists are always the ones to use. */
  GPtrArray *relays;
  GPtrArray *lookup_relays;   /* asked for profiles and lists */
  GPtrArray *fallback_relays; /* asked for the notes of those who list no relay */

  uint32_t history_days; /* or HISTORY_ALL */
  GPtrArray *mirrors;    /* Filter */
  bool offline;
  bool no_discovery;
  bool allow_private_hosts;
  char *proxy; /* "http://HOST:PORT", or NULL */
  MediaPolicy media;

  uint64_t max_size;       /* bytes, or MAX_SIZE_NONE */
  uint64_t max_media_size; /* likewise, of the cached images */

  ListenAddress *listen;      /* or NULL */
  GPtrArray *allowed_origins; /* "scheme://host[:port]", in lower case */
  GPtrArray *allowed_hosts;   /* further names under which the listener may be reached */
  GArray *allowed_writers;    /* Pubkey */
  bool read_through;
  uint32_t stall_seconds; /* after which a client that reads nothing is closed */

  bool background;
  LogLevel log_level;
} Settings;

/* Reads the file at @path; one that does not exist gives the defaults. @flags, which may be NULL,
 * replace what it says. An error names the line and the key, or the flag. */
Settings *settings_load (const char *path, const SettingFlags *flags, GError **error);

/* Checks @values, the complete new text of one setting, without changing anything. */
bool settings_check (const Setting *setting, const char *const *values, GError **error);

Settings *settings_ref (Settings *settings);
void settings_unref (Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Settings, settings_unref)
