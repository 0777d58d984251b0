#include "ui/pages/profile-header.h"

#include <glib/gi18n.h>

#include "ui/media/avatar.h"
#include "ui/media/picture.h"
#include "ui/model/idioms.h"
#include "ui/model/route.h"
#include "ui/notes/byline.h"
#include "ui/text/prose.h"
#include "ui/text/wording.h"
#include "ui/widgets/passage-label.h"
#include "ui/widgets/widget-tools.h"

enum {
  AVATAR_SIZE = 88,
};

#define BANNER_SHAPE 4.0

static const PassageLimits ABOUT_LIMITS = { 900, 16, true };

struct _RoostProfileHeader {
  GtkBox parent_instance;

  AdwBin *banner;
  RoostAvatar *avatar;
  RoostByline *byline;
  RoostPassageLabel *about;
  GtkLabel *counts;
  GtkButton *follow, *mute, *copy, *why;
  GtkToggleButton *replies;
  char *banner_url;
};

G_DEFINE_FINAL_TYPE (RoostProfileHeader, roost_profile_header, GTK_TYPE_BOX)

static void
show_banner (RoostProfileHeader *self, RoostLibrary *library, const Profile *person)
{
  const char *url = person->banner != NULL && route_is_web (person->banner) ? person->banner : NULL;
  if (g_strcmp0 (url, self->banner_url) == 0)
    return;

  g_free (self->banner_url);
  self->banner_url = g_strdup (url);
  adw_bin_set_child (self->banner, url != NULL ? roost_picture_new (library, url, &person->pubkey,
                                                                    BANNER_SHAPE, _ ("Banner"))
                                               : NULL);
}

static void
show_about (RoostProfileHeader *self, RoostLibrary *library, Snapshot *snapshot,
            const Profile *person)
{
  g_autoptr (PassageWriter) writer = passage_writer_new (ABOUT_LIMITS);
  g_autofree char *text = g_strjoin ("\n", person->about != NULL ? person->about : "",
                                     person->website != NULL ? person->website : "", NULL);
  prose_append (writer, snapshot, text_of (text), NULL);
  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  roost_passage_label_show (self->about, library, passages->len > 0 ? passages->pdata[0] : NULL,
                            &person->pubkey, NULL);
}

/* Roost cannot sign, so it can take someone off its own lists only, and not off the account's. */
static void
show_membership (GtkButton *button, RoostLibrary *library, StateList list, const Pubkey *person,
                 bool is_member, const char *const labels[static 3])
{
  Hex32 hex = bytes32_to_hex (person);
  bool is_local = false;
  state_list_contains (roost_library_get_state (library), list, hex.text, &is_local, NULL);

  bool is_fixed = is_member && !is_local;
  gtk_button_set_label (button, labels[is_local ? 1 : is_fixed ? 2 : 0]);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(usb)", list, hex.text, !is_local);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), is_fixed ? NULL : "win.list");
  gtk_widget_set_sensitive (GTK_WIDGET (button), !is_fixed);
  gtk_widget_set_tooltip_text (
      GTK_WIDGET (button),
      is_fixed ? _ ("By your account or your settings, not by Roost’s own list") : NULL);
}

static void
set_action (GtkButton *button, const char *action, const char *target)
{
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
}

static void
show_buttons (RoostProfileHeader *self, RoostLibrary *library, const Pubkey *person)
{
  const Viewer *viewer = roost_library_get_viewer (library);
  bool is_followed = viewer_follows (viewer, person);
  show_membership (self->follow, library, STATE_LIST_FOLLOWS, person, is_followed,
                   (const char *[]){ _ ("Follow"), _ ("Unfollow"), _ ("Following") });
  show_membership (self->mute, library, STATE_LIST_MUTED_PEOPLE, person,
                   viewer_mutes_person (viewer, person),
                   (const char *[]){ _ ("Mute"), _ ("Unmute"), _ ("Muted") });
  set_style_class (self->follow, "suggested-action", !is_followed);

  bool is_other = !viewer_is_account (viewer, person);
  gtk_widget_set_visible (GTK_WIDGET (self->follow), is_other);
  gtk_widget_set_visible (GTK_WIDGET (self->mute), is_other);

  g_autofree char *npub = reference_encode_npub (person);
  set_action (self->copy, "win.copy", npub);
  set_action (self->why, "win.why", npub);
}

static void
on_content_toggled (RoostProfileHeader *self)
{
  g_signal_emit_by_name (self, "content-changed");
}

static void
roost_profile_header_finalize (GObject *object)
{
  g_free (ROOST_PROFILE_HEADER (object)->banner_url);
  G_OBJECT_CLASS (roost_profile_header_parent_class)->finalize (object);
}

static void
roost_profile_header_class_init (RoostProfileHeaderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = roost_profile_header_finalize;
  declare_signal (ROOST_TYPE_PROFILE_HEADER, "content-changed");
  g_type_ensure (ROOST_TYPE_AVATAR);
  g_type_ensure (ROOST_TYPE_BYLINE);
  g_type_ensure (ROOST_TYPE_PASSAGE_LABEL);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("pages/profile-header.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, banner);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, avatar);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, byline);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, about);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, counts);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, follow);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, mute);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, copy);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, why);
  gtk_widget_class_bind_template_child (widget_class, RoostProfileHeader, replies);
  gtk_widget_class_bind_template_callback (widget_class, on_content_toggled);
  gtk_widget_class_bind_template_callback (widget_class, roost_avatar_ask);
}

static void
roost_profile_header_init (RoostProfileHeader *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
roost_profile_header_show (RoostProfileHeader *self, RoostLibrary *library, Snapshot *snapshot,
                           const Profile *person)
{
  show_banner (self, library, person);
  roost_avatar_show (self->avatar, library, person, AVATAR_SIZE);
  roost_byline_show (self->byline, library, person, NULL);
  show_about (self, library, snapshot, person);
  show_buttons (self, library, &person->pubkey);
}

void
roost_profile_header_show_counts (RoostProfileHeader *self, const FollowCounts *counts)
{
  g_autofree char *follows = wording_count (counts->follows);
  g_autofree char *followers = wording_count (counts->followers);
  g_autofree char *text =
      g_strdup_printf (ngettext ("Follows %s · %s known follower",
                                 "Follows %s · %s known followers", counts->followers),
                       follows, followers);
  gtk_label_set_text (self->counts, text);
}

TimelineContent
roost_profile_header_get_content (RoostProfileHeader *self)
{
  return gtk_toggle_button_get_active (self->replies) ? TIMELINE_REPLIES : TIMELINE_NOTES;
}
