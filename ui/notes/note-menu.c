#include "ui/notes/note-menu.h"

#include <glib/gi18n.h>

#include "store/views/note.h"
#include "ui/model/route.h"

/* Roost holds no key and is itself what opens `nostr:` links, so replying goes by this page, which
 * offers the note to any client. */
#define CLIENT_CHOOSER "https://njump.me/"

static void
add_item (GMenu *section, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (section, item);
}

static void
add_list_item (GMenu *section, const char *label, StateList list, const char *item, bool present)
{
  add_item (section, label, "win.list", g_variant_new ("(usb)", list, item, present));
}

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
add_bookmark_item (GMenu *section, RoostLibrary *library, const Event *event)
{
  g_autoptr (GString) item = g_string_new (NULL);
  Hex32 scratch;
  Address address;
  if (event_address (event, &scratch, &address))
    address_append (&address, item);
  else
    g_string_append (item, bytes32_to_hex (&event->id).text);

  bool is_local = false;
  state_list_contains (roost_library_get_state (library), STATE_LIST_BOOKMARKS, item->str,
                       &is_local, NULL);
  if (is_local || !viewer_has_bookmark (roost_library_get_viewer (library), event))
    add_list_item (section, is_local ? _ ("Remove _Bookmark") : _ ("_Bookmark"),
                   STATE_LIST_BOOKMARKS, item->str, !is_local);
}

static GMenuModel *
build_menu (RoostLibrary *library, const Event *event)
{
  Pointer pointer = { POINTER_EVENT, .has_author = true, .id = event->id, .author = event->pubkey };
  Pointer root = note_ancestry (event).root;
  g_autofree char *route = route_to_pointer (&pointer);
  g_autofree char *elsewhere =
      g_strconcat (CLIENT_CHOOSER, route + strlen (REFERENCE_SCHEME), NULL);
  GMenu *menu = g_menu_new ();

  GMenu *section = add_section (menu);
  add_item (section, _ ("_Reply in Another Client"), "win.open", g_variant_new_string (elsewhere));
  add_bookmark_item (section, library, event);

  section = add_section (menu);
  add_item (section, _ ("Copy _Text"), "win.copy",
            g_variant_new_string (event_content (event).data));
  add_item (section, _ ("Copy _Link"), "win.copy", g_variant_new_string (route));
  add_item (section, _ ("Relays and Raw _JSON"), "win.details", g_variant_new_string (route));

  section = add_section (menu);
  add_list_item (section, _ ("Mute _Author"), STATE_LIST_MUTED_PEOPLE,
                 bytes32_to_hex (&event->pubkey).text, true);
  add_list_item (section, _ ("Mute T_hread"), STATE_LIST_MUTED_THREADS,
                 bytes32_to_hex (root.type == POINTER_EVENT ? &root.id : &event->id).text, true);
  return G_MENU_MODEL (menu);
}

void
note_menu_fill (GtkMenuButton *button, RoostLibrary *library, const NoteCard *card)
{
  g_autoptr (GMenuModel) menu = build_menu (library, card->event);
  gtk_menu_button_set_menu_model (button, menu);
}
