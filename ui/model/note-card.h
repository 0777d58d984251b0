/* All that a row shows of one note, copied out of a snapshot. It is bounded whatever the note
 * holds, and lives only as long as the row is near the view. Any thread. */
#pragma once

#include "store/views/counts.h"
#include "store/views/profile.h"
#include "store/views/timeline.h"
#include "ui/text/passage.h"

enum {
  NOTE_CARD_IMAGES = 4, /* further ones stay links */
};

typedef enum {
  NOTE_SHOWN,
  NOTE_MISSING, /* not held: not fetched yet, deleted or expired */
  NOTE_MUTED,
} NoteState;

typedef enum {
  NOTE_LENGTH_QUOTED, /* the only one that shows no quote of its own */
  NOTE_LENGTH_FOLDED,
  NOTE_LENGTH_UNFOLDED,
} NoteLength;

typedef struct {
  char *url;
  char *description; /* may be empty */
  double shape;      /* width over height, or 0 if the note does not say */
} NoteImage;

typedef struct NoteCard NoteCard;
struct NoteCard {
  NoteState state;
  Pointer *pointer; /* to the note itself, also where it came by a repost */
  char *reposted;   /* "Ann reposted", or NULL */

  /* The rest is set only for NOTE_SHOWN. */
  Event *event;
  Profile *author;
  char *replying; /* "Replying to Ann", or NULL */
  char *warning;  /* NULL for none; may be empty */
  char *title;    /* NULL unless it is an article */
  Passage *text;  /* NULL if there is none */
  bool is_cut;
  GArray *images; /* NoteImage */
  NoteCard *quote;
  NoteCounts counts;
};

typedef struct {
  const Viewer *viewer;
  const Timeline *timeline; /* the one that the row is in, or NULL */
  NoteLength length;
  bool shows_muted;
} NoteCardOptions;

/* For a repost this is the card of what it reposts. */
NoteCard *note_card_load (Snapshot *snapshot, const Pointer *pointer,
                          const NoteCardOptions *options, GError **error);
void note_card_free (NoteCard *card);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NoteCard, note_card_free)
