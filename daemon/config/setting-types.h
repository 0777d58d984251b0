/* The kinds of value that a setting can have. Private to daemon/config. */
#pragma once

#include "daemon/config/setting-table.h"

struct SettingType {
  /* Sets @field from @item, or for a list appends to it. The error does not quote @item. */
  bool (*parse) (const char *item, void *field, GError **error);
};

extern const SettingType setting_type_switch, setting_type_key, setting_type_keys,
    setting_type_relays, setting_type_history, setting_type_filters, setting_type_proxy,
    setting_type_media, setting_type_size, setting_type_listen, setting_type_origins,
    setting_type_hosts, setting_type_seconds, setting_type_log_level;

/* Appends the items of @value, as written on one line or in one flag, to @items. */
void setting_split (const Setting *setting, const char *value, GPtrArray *items);

/* Equal for two spellings of the same item of a list. */
char *setting_normal_item (const Setting *setting, const char *item);
