#include "daemon/config/setting-table.h"

#include "daemon/config/setting-types.h"
#include "daemon/config/settings.h"
#include "store/event/reference.h"

#define FIELD(kind, field) .type = &setting_type_##kind, .offset = offsetof (Settings, field)

static const Setting table[] = {
  { .name = "account",
    .placeholder = "KEY",
    .summary = "Whose feed to keep: a public key",
    .is_flag = true,
    FIELD (key, account) },
  { .name = "follow",
    .placeholder = "KEY",
    .summary = "Also follow this person",
    .is_list = true,
    .is_flag = true,
    FIELD (keys, follows) },
  { .name = "relay",
    .placeholder = "URL",
    .summary = "Use this relay in place of the built-in ones",
    .is_list = true,
    .is_flag = true,
    FIELD (relays, relays) },
  { .name = "lookup-relay",
    .placeholder = "URL",
    .summary = "Where to look up profiles and lists",
    .fallback = "wss://purplepag.es wss://indexer.coracle.social wss://user.kindpag.es",
    .fallback_key = "relay",
    .is_list = true,
    FIELD (relays, lookup_relays) },
  { .name = "fallback-relay",
    .placeholder = "URL",
    .summary = "Where to read those who list no relay",
    .fallback = "wss://nos.lol wss://relay.primal.net wss://nostr.mom",
    .fallback_key = "relay",
    .is_list = true,
    FIELD (relays, fallback_relays) },
  { .name = "history",
    .placeholder = "DAYS|all",
    .summary = "How far back to pull",
    .fallback = "30",
    .is_flag = true,
    FIELD (history, history_days) },
  { .name = "mirror",
    .placeholder = "FILTER",
    .summary = "Pull all that this NIP-01 filter matches",
    .is_list = true,
    .is_flag = true,
    FIELD (filters, mirrors) },
  { .name = "offline",
    .summary = "Open no outgoing connection",
    .fallback = "false",
    .is_flag = true,
    FIELD (switch, offline) },
  { .name = "no-discovery",
    .summary = "Contact only the relays that are named by relay",
    .fallback = "false",
    .is_flag = true,
    FIELD (switch, no_discovery) },
  { .name = "allow-private-hosts",
    .summary = "Contact private addresses that are learned from events",
    .fallback = "false",
    .is_flag = true,
    FIELD (switch, allow_private_hosts) },
  { .name = "proxy",
    .placeholder = "HOST:PORT",
    .summary = "Send everything through this HTTP proxy",
    FIELD (proxy, proxy) },
  { .name = "media",
    .placeholder = "follows|all|none",
    .summary = "Whose images to load without being asked",
    .fallback = "follows",
    FIELD (media, media) },
  { .name = "max-size",
    .placeholder = "SIZE|none",
    .summary = "How much to keep of what is not pinned",
    .fallback = "4 GiB",
    FIELD (size, max_size) },
  { .name = "max-media-size",
    .placeholder = "SIZE|none",
    .summary = "How much to keep of images",
    .fallback = "512 MiB",
    FIELD (size, max_media_size) },
  { .name = "listen",
    .placeholder = "[HOST:]PORT",
    .summary = "Serve other clients over a websocket",
    .is_flag = true,
    FIELD (listen, listen) },
  { .name = "allow-origin",
    .placeholder = "ORIGIN",
    .summary = "Let web pages from this origin connect",
    .is_list = true,
    .is_flag = true,
    FIELD (origins, allowed_origins) },
  { .name = "allow-host",
    .placeholder = "NAME",
    .summary = "Also answer under this host name",
    .is_list = true,
    .is_flag = true,
    FIELD (hosts, allowed_hosts) },
  { .name = "allow-write",
    .placeholder = "KEY",
    .summary = "Who may write when the listener is open to other machines",
    .is_list = true,
    .is_flag = true,
    FIELD (keys, allowed_writers) },
  { .name = "read-through",
    .summary = "Fetch the ids, addresses and profiles that clients miss",
    .fallback = "false",
    .is_flag = true,
    FIELD (switch, read_through) },
  { .name = "stall-timeout",
    .placeholder = "SECONDS",
    .summary = "Close a client that reads nothing for this long",
    .fallback = "60",
    FIELD (seconds, stall_seconds) },
  { .name = "background",
    .summary = "Keep syncing after the reader closes",
    .fallback = "false",
    FIELD (switch, background) },
  { .name = "log-level",
    .placeholder = "LEVEL",
    .summary = "What to log: error, warning, info or debug",
    .fallback = "info",
    .is_flag = true,
    FIELD (log_level, log_level) },
  { 0 },
};

struct SettingFlags {
  struct {
    char **values;
    gboolean is_on;
  } given[G_N_ELEMENTS (table)];
};

const Setting *
setting_table (void)
{
  return table;
}

const Setting *
setting_find (const char *name, GError **error)
{
  g_autofree char *usual = g_strdelimit (g_ascii_strdown (name, -1), "_ ", '-');
  const Setting *similar = NULL;

  for (const Setting *setting = table; setting->name != NULL; setting++) {
    if (g_str_equal (setting->name, usual))
      return setting;
    if (g_str_has_prefix (usual, setting->name))
      similar = setting;
  }

  if (reference_holds_secret (name))
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "a secret key is no setting");
  else if (similar != NULL)
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "there is no setting '%s'; did you mean '%s'?",
                     name, similar->name);
  else
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "there is no setting '%s'", name);
  return NULL;
}

SettingFlags *
setting_flags_new (GOptionContext *context)
{
  SettingFlags *flags = g_new0 (SettingFlags, 1);

  for (size_t i = 0; table[i].name != NULL; i++) {
    GOptionEntry entries[2] = { {
        .long_name = table[i].name,
        .arg = G_OPTION_ARG_NONE,
        .arg_data = &flags->given[i].is_on,
        .description = table[i].summary,
        .arg_description = table[i].placeholder,
    } };

    if (table[i].placeholder != NULL) {
      /* As file names, values keep their bytes in any locale. */
      entries[0].arg = G_OPTION_ARG_FILENAME_ARRAY;
      entries[0].arg_data = &flags->given[i].values;
    }
    if (table[i].is_flag)
      g_option_context_add_main_entries (context, entries, NULL);
  }
  return flags;
}

void
setting_flags_free (SettingFlags *flags)
{
  for (size_t i = 0; i < G_N_ELEMENTS (flags->given); i++)
    g_strfreev (flags->given[i].values);
  g_free (flags);
}

const char *const *
setting_flags_get (const SettingFlags *flags, const Setting *setting)
{
  static const char *const on[] = { "true", NULL };
  ptrdiff_t i = setting - table;

  return flags->given[i].is_on ? on : (const char *const *) flags->given[i].values;
}
