#include "ui/preferences/preferences.h"

#include <glib/gi18n.h>

#include "store/event/json-string.h"
#include "ui/model/idioms.h"
#include "ui/model/person-lookup.h"
#include "ui/preferences/setting-rows.h"
#include "ui/preferences/state-group.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

#define CUSTOMARY_PORT "4869"

struct _RoostPreferences {
  AdwPreferencesWindow parent_instance;

  AdwEntryRow *account, *history, *max_size, *proxy;
  AdwComboRow *media;
  AdwActionRow *usage, *listen_row;
  GtkLevelBar *usage_bar;
  GtkSwitch *background, *listen;
  RoostListGroup *relays, *waiting_origins, *allowed_origins;
  RoostListGroup *follows, *muted_people, *muted_words, *muted_hashtags, *muted_threads;

  RoostLibrary *library;
  PersonLookup lookup;
};

G_DEFINE_FINAL_TYPE (RoostPreferences, roost_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static void
show_message (RoostPreferences *self, const char *message)
{
  adw_preferences_window_add_toast (ADW_PREFERENCES_WINDOW (self), plain_toast_new (message));
  g_signal_stop_emission_by_name (self->library, "failed");
}

static void
on_account_found (const Pubkey *person, const GError *error, void *data)
{
  RoostPreferences *self = data;
  if (error != NULL) {
    roost_library_report (self->library, error);
    return;
  }
  g_autofree char *npub = reference_encode_npub (person);
  edits_set_setting (roost_library_get_edits (self->library), "account", npub);
}

static void
show_account (RoostPreferences *self)
{
  const Pubkey *account = viewer_get_account (roost_library_get_viewer (self->library));
  g_autofree char *npub = account != NULL ? reference_encode_npub (account) : NULL;
  gtk_editable_set_text (GTK_EDITABLE (self->account), npub != NULL ? npub : "");
}

static void
on_account_applied (RoostPreferences *self)
{
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->account)));
  if (reference_holds_secret (text))
    show_account (self);
  if (*text == '\0')
    edits_set_setting (roost_library_get_edits (self->library), "account", NULL);
  else
    person_lookup_start (&self->lookup, text);
}

static void
show_usage (RoostPreferences *self)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (self->library), NULL);
  StoreStats stats = snapshot != NULL ? snapshot_get_stats (snapshot) : (StoreStats){ 0 };
  uint64_t bytes = stats.log_bytes + stats.index_bytes;
  uint64_t cap = roost_library_get_settings (self->library)->max_size;

  g_autofree char *size = g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *events = wording_count (stats.events);
  g_autofree char *usage = g_strdup_printf (
      ngettext ("%s for %s event", "%s for %s events", stats.events), size, events);
  adw_action_row_set_subtitle (self->usage, usage);
  gtk_widget_set_visible (GTK_WIDGET (self->usage_bar), cap != MAX_SIZE_NONE);
  gtk_level_bar_set_value (self->usage_bar, MIN (1, (double) bytes / (double) MAX (cap, 1)));
}

static void
show_waiting_origins (RoostPreferences *self)
{
  const json_t *refused = roost_service_get_status (roost_library_get_service (self->library),
                                                    "listener", "refused_origins");
  GPtrArray *allowed = roost_library_get_settings (self->library)->allowed_origins;
  g_autoptr (GPtrArray) origins = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  for (size_t i = 0; i < json_array_size (refused); i++) {
    const char *origin =
        json_string_text (json_object_get (json_array_get (refused, i), "origin")).data;
    if (!g_ptr_array_find_with_equal_func (allowed, origin, g_str_equal, NULL))
      g_ptr_array_add (origins, (void *) origin);
  }
  roost_list_group_show (self->waiting_origins, (const char **) origins->pdata, NULL, _ ("Allow"));
}

/* roost.conf may name any address, so the one that is really open is shown. */
static void
show_listener (RoostPreferences *self)
{
  const json_t *urls =
      roost_service_get_status (roost_library_get_service (self->library), "listener", "urls");
  const char *url = json_string_value (json_array_get (urls, 0));
  g_autofree char *where = url != NULL ? g_markup_printf_escaped (_ ("At %s"), url) : NULL;
  adw_action_row_set_subtitle (
      self->listen_row, where != NULL ? where : _ ("As a relay, for programs on this computer"));
  show_waiting_origins (self);
}

static void
on_origin_allowed (RoostPreferences *self, const char *origin)
{
  edits_list_setting (roost_library_get_edits (self->library), "allow-origin", origin, true);
}

static void
roost_preferences_dispose (GObject *object)
{
  person_lookup_clear (&ROOST_PREFERENCES (object)->lookup);
  /* This resets the gestures within, which still hold what was last clicked. If that is part of a
   * page's tab it outlives the tab, and libadwaita 1.2 then warns of a missing weak reference. */
  gtk_widget_set_sensitive (GTK_WIDGET (object), FALSE);
  G_OBJECT_CLASS (roost_preferences_parent_class)->dispose (object);
}

static void
roost_preferences_class_init (RoostPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_preferences_dispose;
  g_type_ensure (ROOST_TYPE_LIST_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               RESOURCE ("preferences/preferences.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, account);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, history);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, max_size);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, proxy);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, media);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, usage);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, usage_bar);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, background);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, listen);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, listen_row);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, relays);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, waiting_origins);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, allowed_origins);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, follows);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, muted_people);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, muted_words);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, muted_hashtags);
  gtk_widget_class_bind_template_child (widget_class, RoostPreferences, muted_threads);
  gtk_widget_class_bind_template_callback (widget_class, on_account_applied);
  gtk_widget_class_bind_template_callback (widget_class, on_origin_allowed);
}

static void
roost_preferences_init (RoostPreferences *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  roost_list_group_accept_new (self->relays, _ ("Add a relay: wss://…"));
  roost_list_group_accept_new (self->follows, _ ("Follow an npub or a NIP-05 address"));
  roost_list_group_accept_new (self->muted_people, _ ("Mute an npub or a NIP-05 address"));
  roost_list_group_accept_new (self->muted_words, _ ("Mute a word or a phrase"));
  roost_list_group_accept_new (self->muted_hashtags, _ ("Mute a hashtag"));
}

static void
bind_controls (RoostPreferences *self, RoostLibrary *library)
{
  static const char *const media[] = { "follows", "all", "none", NULL };
  setting_bind_entry (library, "history", self->history);
  setting_bind_entry (library, "max-size", self->max_size);
  setting_bind_entry (library, "proxy", self->proxy);
  setting_bind_choice (library, "media", self->media, media);
  setting_bind_switch (library, "background", self->background, "true");
  setting_bind_switch (library, "listen", self->listen, CUSTOMARY_PORT);
  setting_bind_list (library, "relay", self->relays);
  setting_bind_list (library, "allow-origin", self->allowed_origins);

  state_group_bind (library, STATE_LIST_FOLLOWS, self->follows, _ ("Unfollow"));
  state_group_bind (library, STATE_LIST_MUTED_PEOPLE, self->muted_people, _ ("Unmute"));
  state_group_bind (library, STATE_LIST_MUTED_WORDS, self->muted_words, _ ("Unmute"));
  state_group_bind (library, STATE_LIST_MUTED_HASHTAGS, self->muted_hashtags, _ ("Unmute"));
  state_group_bind (library, STATE_LIST_MUTED_THREADS, self->muted_threads, _ ("Unmute"));
}

void
roost_preferences_show (GtkWindow *parent, RoostLibrary *library)
{
  RoostPreferences *self = g_object_new (ROOST_TYPE_PREFERENCES, "transient-for", parent, NULL);
  RoostService *service = roost_library_get_service (library);
  self->library = library;
  self->lookup = (PersonLookup){ on_account_found, self, service, NULL };
  bind_controls (self, library);

  listen_to (library, "failed", show_message, self);
  listen_to (library, "viewer-changed", show_account, self);
  listen_to (library, "settings-changed", show_waiting_origins, self);
  listen_to (service, "status", show_listener, self);
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (show_usage));
  show_account (self);
  show_listener (self);
  present_dialog (self);
  /* With the tabs at the bottom the account would have it, selected and ready to be typed over. */
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
}
