#include "relay/sync/plan/subjects.h"

#include "store/event/kinds.h"
#include "store/stated-limits.h"

/* An event may be dated this far ahead, so a position may be too high by as much. */
#define OVERLAP_SECONDS LIMIT_FUTURE_SECONDS

static unsigned
subject_hash (const void *data)
{
  const Subject *subject = data;
  return bytes32_table_hash (&subject->key) + subject->topic;
}

static int
subject_equal (const void *a, const void *b)
{
  const Subject *left = a, *right = b;
  return left->topic == right->topic && bytes32_equal (&left->key, &right->key);
}

static void
clear_positions (Subject *subject)
{
  spans_clear (&subject->covered);
  spans_clear (&subject->gaps);
  spans_clear (&subject->asked);
  subject->horizon = 0;
  subject->stuck_at = 0;
}

static void
subject_free (void *data)
{
  Subject *subject = data;
  clear_positions (subject);
  g_clear_pointer (&subject->mirror, filter_unref);
  g_clear_pointer (&subject->trouble, g_ref_string_release);
  g_free (subject);
}

Subjects *
subjects_new (void)
{
  Subjects *subjects = g_new0 (Subjects, 1);
  subjects->all = g_hash_table_new_full (subject_hash, subject_equal, subject_free, NULL);
  subjects->wanted = g_ptr_array_new ();
  return subjects;
}

void
subjects_free (Subjects *subjects)
{
  g_ptr_array_unref (subjects->wanted);
  g_hash_table_unref (subjects->all);
  g_free (subjects);
}

Subject *
subjects_find (const Subjects *subjects, Topic topic, const Bytes32 *key)
{
  Subject wanted = { .topic = topic, .key = *key };
  return g_hash_table_lookup (subjects->all, &wanted);
}

Subject *
subjects_get (Subjects *subjects, Topic topic, const Bytes32 *key)
{
  Subject *subject = subjects_find (subjects, topic, key);
  if (subject == NULL) {
    subject = g_new (Subject, 1);
    *subject = (Subject){ .topic = topic, .key = *key };
    g_hash_table_add (subjects->all, subject);
  }
  return subject;
}

void
subjects_set_wants (Subjects *subjects, const Want *wants, size_t count)
{
  for (unsigned i = 0; i < subjects->wanted->len; i++)
    ((Subject *) subjects->wanted->pdata[i])->wanted = false;
  g_ptr_array_set_size (subjects->wanted, 0);

  for (size_t i = 0; i < count; i++) {
    Subject *subject = subjects_get (subjects, wants[i].topic, &wants[i].key);
    if (subject->mirror == NULL && wants[i].mirror != NULL)
      subject->mirror = filter_ref (wants[i].mirror);
    subject->pace = subject->wanted ? MIN (subject->pace, wants[i].pace) : wants[i].pace;
    if (!subject->wanted)
      g_ptr_array_add (subjects->wanted, subject);
    subject->wanted = true;
  }
}

void
subjects_forget (Subjects *subjects, const KeySet *people)
{
  GHashTableIter iter;
  void *item;
  for (g_hash_table_iter_init (&iter, subjects->all);
       g_hash_table_iter_next (&iter, &item, NULL);) {
    Subject *subject = item;
    if (people != NULL &&
        (subject->topic == TOPIC_MIRROR || key_set_contains (people, &subject->key)))
      continue;
    subjects->changed |= subject->covered.count + subject->gaps.count > 0;
    clear_positions (subject);
  }
}

void
subjects_refresh (Subjects *subjects, Subject *subject, Reach reach, int64_t now)
{
  int64_t top = MAX (spans_top (&subject->covered), spans_top (&subject->gaps));
  if (top > now) {
    /* The clock was ahead when these were reached. */
    spans_remove (&subject->covered, (Span){ now, SPAN_END });
    spans_remove (&subject->gaps, (Span){ now, SPAN_END });
    subjects->changed = true;
  }

  /* Halfway through a backfill, the overlap would let a relay that keeps dropping starve it. */
  bool behind = subject->horizon != 0 &&
                (subject->busy > 0 || !span_is_empty (subject_missing (subject, reach, now)));
  int64_t since = MIN (MAX (top, subject->horizon), now) - (behind ? 0 : OVERLAP_SECONDS);
  spans_remove (&subject->asked, (Span){ MAX (since, 0), SPAN_END });
  subject->horizon = now;
  subject->epoch = ++subjects->epoch;
}

static bool
is_only_lists (const Filter *filter)
{
  for (size_t i = 0; filter->kinds != NULL && i < filter->kinds->count; i++)
    if (!kind_is_replaceable (filter->kinds->items[i]))
      return false;
  return filter->kinds != NULL;
}

Span
subject_range (const Subject *subject, Reach reach, int64_t now)
{
  Span range = { 0, subject->horizon + LIMIT_FUTURE_SECONDS };
  if (subject->topic == TOPIC_MIRROR) {
    reach.history_seconds = HISTORY_UNLIMITED;
    range.since = is_only_lists (subject->mirror) ? 0 : reach_floor (reach, now);
    range.since = MAX (range.since, subject->mirror->since);
    range.until = MIN (range.until, subject->mirror->until);
  } else if (!topic_is_lists (subject->topic)) {
    range.since = reach_floor (reach, now);
  }
  return range;
}

Span
subject_missing (const Subject *subject, Reach reach, int64_t now)
{
  Span range = subject_range (subject, reach, now);
  if (subject->stuck_at > range.since) {
    Span below = { range.since, MIN (range.until, subject->stuck_at - 1) };
    Span older = spans_newest_missing (&subject->asked, below);
    if (!span_is_empty (older))
      return older;
  }
  return spans_newest_missing (&subject->asked, range);
}

Filter *
subjects_filter (Subject *const *group, size_t count, Span span, uint64_t limit)
{
  Filter *filter;
  if (group[0]->topic == TOPIC_MIRROR) {
    filter = filter_copy (group[0]->mirror);
  } else {
    g_autofree Pubkey *people = g_new (Pubkey, count);
    for (size_t i = 0; i < count; i++)
      people[i] = group[i]->key;
    filter = topic_filter (group[0]->topic, people, count);
  }
  filter->since = MAX (filter->since, span.since);
  if (span.until < SPAN_END)
    filter->until = MIN (filter->until, span.until);
  filter->limit = limit;
  return filter;
}
