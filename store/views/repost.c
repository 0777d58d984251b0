#include "store/views/repost.h"

#include "store/event/event-json.h"
#include "store/verify/verify.h"
#include "store/views/note.h"

/* An embedded event that does not hold up is no error: the repost merely lacks its note. */
static bool
load_embedded (Snapshot *snapshot, const Event *repost, const Pointer *target, Event **out,
               GError **error)
{
  g_autoptr (Event) embedded = event_parse (event_content (repost), NULL);
  if (embedded == NULL || !pointer_matches (target, embedded) ||
      event_verify (embedded, NULL) == NULL)
    return true;

  bool hidden = false;
  if (!snapshot_hides (snapshot, embedded, &hidden, error))
    return false;
  if (!hidden)
    *out = g_steal_pointer (&embedded);
  return true;
}

bool
repost_load_target (Snapshot *snapshot, const Event *repost, Event **out, GError **error)
{
  *out = NULL;
  Pointer target = note_target (repost);
  const Event *stored = NULL;
  if (!note_find (snapshot, &target, &stored, error))
    return false;
  if (stored == NULL)
    return repost->content_length == 0 || load_embedded (snapshot, repost, &target, out, error);

  *out = event_copy (stored);
  return true;
}
