#include "ui/model/reading-place.h"

#include "store/state/reading-position.h"

enum {
  SAVE_AFTER_SECONDS = 2,
};

struct ReadingPlace {
  Edits *edits;
  char *name, *seen_name;
  bool is_known;
  EventPosition position, newest_seen;
  guint saving;
};

ReadingPlace *
reading_place_new (RoostLibrary *library, const char *name)
{
  ReadingPlace *place = g_new0 (ReadingPlace, 1);
  if (name == NULL)
    return place;

  place->edits = roost_library_get_edits (library);
  place->name = g_strdup (name);
  place->seen_name = g_strconcat (name, " seen", NULL);

  /* A place that cannot be read is as good as none: the feed starts at the top. */
  State *state = roost_library_get_state (library);
  bool has_position = false, has_seen = false;
  reading_position_load (state, name, &place->position, &has_position, NULL);
  reading_position_load (state, place->seen_name, &place->newest_seen, &has_seen, NULL);
  place->is_known = has_position && has_seen;
  return place;
}

static gboolean
save (void *data)
{
  ReadingPlace *place = data;
  place->saving = 0;
  edits_save_position (place->edits, place->seen_name, &place->newest_seen);
  edits_save_position (place->edits, place->name, &place->position);
  return G_SOURCE_REMOVE;
}

void
reading_place_free (ReadingPlace *place)
{
  if (place->saving != 0) {
    g_source_remove (place->saving);
    save (place);
  }
  g_free (place->name);
  g_free (place->seen_name);
  g_free (place);
}

const EventPosition *
reading_place_get_position (const ReadingPlace *place)
{
  return place->is_known ? &place->position : NULL;
}

const EventPosition *
reading_place_get_newest_seen (const ReadingPlace *place)
{
  return place->is_known ? &place->newest_seen : NULL;
}

void
reading_place_move (ReadingPlace *place, const EventPosition *position)
{
  if (place->is_known && event_position_compare (position, &place->position) == 0)
    return;

  if (!place->is_known || event_position_compare (position, &place->newest_seen) < 0)
    place->newest_seen = *position;
  place->position = *position;
  place->is_known = true;
  if (place->name != NULL && place->saving == 0)
    place->saving = g_timeout_add_seconds (SAVE_AFTER_SECONDS, save, place);
}

void
reading_place_restart (ReadingPlace *place, const EventPosition *position)
{
  place->is_known = false;
  reading_place_move (place, position);
}
