#include "store/views/counts.h"

#include "store/event/kinds.h"
#include "store/views/lookup.h"
#include "store/views/note.h"

static const uint16_t answer_kinds[] = {
  KIND_NOTE, KIND_REPOST, KIND_REACTION, KIND_GENERIC_REPOST, KIND_COMMENT, KIND_ZAP_RECEIPT,
};

typedef struct {
  const Event *note;
  NoteCounts counts;
  GHashTable *reposters; /* of Pubkey; each set is made on first use */
  GHashTable *reactors;
} Tally;

static bool
is_first_by_author (GHashTable **seen, const Event *event)
{
  if (*seen == NULL)
    *seen = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  return g_hash_table_add (*seen, (void *) &event->pubkey);
}

/* Answers come newest first, so the first reaction of an author is the one that stands. */
static bool
count_answer (const Event *answer, void *data)
{
  Tally *tally = data;
  bool is_text = answer->kind == KIND_NOTE || answer->kind == KIND_COMMENT;
  Pointer subject = is_text ? note_ancestry (answer).parent : note_target (answer);
  if (!pointer_matches (&subject, tally->note))
    return true;

  if (is_text) {
    tally->counts.replies++;
  } else if (answer->kind == KIND_ZAP_RECEIPT) {
    tally->counts.zaps++;
  } else if (note_is_repost (answer)) {
    tally->counts.reposts += is_first_by_author (&tally->reposters, answer);
  } else if (is_first_by_author (&tally->reactors, answer)) {
    bool is_dislike = answer->content_length == 1 && answer->body[0] == '-';
    tally->counts.dislikes += is_dislike;
    tally->counts.reactions += !is_dislike;
  }
  return true;
}

static Filter *
answers_to (Pointer pointer)
{
  Filter *filter = lookup_filter_new (answer_kinds);
  lookup_set_tag (filter, &pointer, false);
  return filter;
}

bool
note_counts_load (Snapshot *snapshot, const Event *note, NoteCounts *out, GError **error)
{
  Hex32 scratch;
  Address address;
  bool has_address = event_address (note, &scratch, &address);
  g_autoptr (Filter) by_id = answers_to (pointer_to_event (&note->id));
  g_autoptr (Filter) by_address = has_address ? answers_to (pointer_to_address (&address)) : NULL;
  g_autoptr (Query) query = query_new ((Filter *[]){ by_id, by_address }, has_address ? 2 : 1);

  Tally tally = { .note = note };
  bool done = query_foreach (query, snapshot, count_answer, &tally, error);
  g_clear_pointer (&tally.reposters, g_hash_table_unref);
  g_clear_pointer (&tally.reactors, g_hash_table_unref);
  *out = tally.counts;
  return done;
}
