#include "store/state/reading-position.h"

#include <inttypes.h>

#define SPACE STATE_OWN_PREFIX "reading"

bool
reading_position_save (State *state, const char *feed, const EventPosition *position,
                       GError **error)
{
  g_autofree char *text = NULL;
  if (position != NULL)
    text = g_strdup_printf ("%" PRId64 " %s", position->created_at,
                            bytes32_to_hex (&position->id).text);
  return state_set (state, SPACE, feed, text, error);
}

bool
reading_position_load (State *state, const char *feed, EventPosition *out, bool *found,
                       GError **error)
{
  g_autofree char *text = NULL;
  if (!state_get (state, SPACE, feed, &text, error))
    return false;

  *found = false;
  if (text != NULL) {
    char *rest;
    out->created_at = g_ascii_strtoll (text, &rest, 10);
    *found = *rest == ' ' && bytes32_from_hex (rest + 1, strlen (rest + 1), &out->id);
  }
  return true;
}
