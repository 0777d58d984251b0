#include "ui/pages/why.h"

#include <glib/gi18n.h>

#include "store/event/json-string.h"
#include "ui/model/idioms.h"
#include "ui/text/passage.h"
#include "ui/text/wording.h"
#include "ui/widgets/facts-window.h"
#include "ui/widgets/widget-tools.h"

enum {
  ANSWER_CHARACTERS = 240,
};

static char *
member_line (const json_t *object, const char *name)
{
  return passage_plain_line (json_string_text (json_object_get (object, name)), ANSWER_CHARACTERS);
}

static void
add_relay (RoostFactsWindow *window, const json_t *relay)
{
  g_autofree char *url = member_line (relay, "url");
  g_autofree char *answer = member_line (relay, "answer");
  g_autoptr (GString) detail = g_string_new (answer);
  detail->str[0] = g_ascii_toupper (detail->str[0]);

  size_t index;
  json_t *span;
  json_array_foreach (json_object_get (relay, "covered"), index, span) {
    g_autofree char *from = wording_date (json_integer_value (json_array_get (span, 0)));
    g_autofree char *to = wording_date (json_integer_value (json_array_get (span, 1)));
    g_string_append_c (detail, '\n');
    g_string_append_printf (detail, _ ("Covered from %s to %s"), from, to);
  }
  roost_facts_window_add_fact (window, url, detail->str);
}

static void
on_answer (json_t *result, const GError *error, void *data)
{
  RoostFactsWindow *window = data;
  if (error != NULL) {
    g_autofree char *reason = wording_error (error);
    roost_facts_window_add_group (window, _ ("Nothing Is Being Fetched"), reason);
    return;
  }

  roost_facts_window_add_group (window, _ ("This Person"), NULL);
  if (json_is_true (json_object_get (result, "followed")))
    roost_facts_window_add_fact (window, _ ("Followed"),
                                 _ ("Their new notes are fetched all the time."));
  else
    roost_facts_window_add_fact (
        window, _ ("Not followed"),
        _ ("Their notes are fetched only when you look at their profile."));
  if (json_is_true (json_object_get (result, "relay_list")))
    roost_facts_window_add_fact (window, _ ("Has a relay list"),
                                 _ ("They say where they publish."));
  else
    roost_facts_window_add_fact (window, _ ("No relay list found"),
                                 _ ("They may publish on relays that Roost does not know of."));

  const json_t *relays = json_object_get (result, "relays");
  roost_facts_window_add_group (
      window, _ ("Relays"), json_array_size (relays) == 0 ? _ ("No relay has been asked.") : NULL);
  for (size_t i = 0; i < json_array_size (relays); i++)
    add_relay (window, json_array_get (relays, i));
}

void
why_show (GtkWidget *origin, RoostLibrary *library, const char *key)
{
  RoostFactsWindow *window = roost_facts_window_new (origin, _ ("Why Notes May Be Missing"));
  g_autoptr (GCancellable) closed = g_cancellable_new ();
  g_signal_connect_data (window, "destroy", G_CALLBACK (g_cancellable_cancel),
                         g_object_ref (closed), (GClosureNotify) (GCallback) g_object_unref,
                         G_CONNECT_SWAPPED);
  roost_service_call (roost_library_get_service (library), "why",
                      json_pack ("{s:s}", "pubkey", key), closed, on_answer, window);
  present_dialog (window);
}
