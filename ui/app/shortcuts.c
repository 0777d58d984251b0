#include "ui/app/shortcuts.h"

#include <glib/gi18n.h>

#include "ui/widgets/facts-window.h"
#include "ui/widgets/widget-tools.h"

/* An entry without keys is a heading. */
static const struct {
  const char *title, *keys;
} ENTRIES[] = {
  { N_ ("Reading"), NULL },
  { N_ ("Next note"), "j Down" },
  { N_ ("Previous note"), "k Up" },
  { N_ ("Open the note"), "Return" },
  { N_ ("Back"), "<Alt>Left" },
  { N_ ("Forward"), "<Alt>Right" },

  { N_ ("Places"), NULL },
  { N_ ("Home, or its newest notes"), "<Alt>1" },
  { N_ ("Mentions"), "<Alt>2" },
  { N_ ("Bookmarks"), "<Alt>3" },
  { N_ ("Search"), "slash" },
  { N_ ("Relays"), "<Alt>5" },

  { N_ ("General"), NULL },
  { N_ ("Show or hide the sidebar"), "F9" },
  { N_ ("Preferences"), "<Control>comma" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },
  { N_ ("Quit"), "<Control>q" },
};

void
shortcuts_show (GtkWidget *origin)
{
  RoostFactsWindow *window = roost_facts_window_new (origin, _ ("Keyboard Shortcuts"));
  for (size_t i = 0; i < G_N_ELEMENTS (ENTRIES); i++) {
    if (ENTRIES[i].keys == NULL)
      roost_facts_window_add_group (window, _ (ENTRIES[i].title), NULL);
    else
      roost_facts_window_add_shortcut (window, _ (ENTRIES[i].title), ENTRIES[i].keys);
  }
  present_dialog (window);
}
