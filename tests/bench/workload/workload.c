#include "tests/bench/workload/workload.h"

#include <errno.h>
#include <stdio.h>

#include "store/event/event-json.h"
#include "tests/bench/workload/all-cores.h"
#include "tests/bench/workload/composer.h"
#include "tests/bench/workload/dice.h"

struct Workload {
  WorkloadOptions options;
  Cast *cast;
  Prose *prose;
};

typedef struct {
  Workload *workload;
  Draft *drafts;
} Signing;

Workload *
workload_new (const WorkloadOptions *options)
{
  Workload *workload = g_new (Workload, 1);

  workload->options = *options;
  workload->cast = cast_new (options->seed, options->follows);
  workload->prose = prose_new (options->seed, options->cjk_share);
  return workload;
}

void
workload_free (Workload *workload)
{
  cast_free (workload->cast);
  prose_free (workload->prose);
  g_free (workload);
}

static void
sign_draft (size_t index, void *data)
{
  const Signing *signing = data;
  Draft draft = signing->drafts[index];
  unsigned bad_every = signing->workload->options.bad_signature_every;

  event_sign (draft.event, cast_key (signing->workload->cast, draft.author));
  /* In s, where only the whole check can notice. */
  if (bad_every > 0 && index % bad_every == bad_every - 1)
    draft.event->sig[63] ^= 1;
}

static void
reorder (GPtrArray *events, const WorkloadOptions *options)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (options->seed);
  bool shuffle = options->order == WORKLOAD_SHUFFLED;

  for (unsigned i = 0; i < (shuffle ? events->len : events->len / 2); i++) {
    unsigned other = shuffle ? dice_below (random, i + 1) : events->len - 1 - i;
    void *event = events->pdata[i];

    events->pdata[i] = events->pdata[other];
    events->pdata[other] = event;
  }
}

GPtrArray *
workload_make_events (Workload *workload)
{
  const WorkloadOptions *options = &workload->options;
  g_autoptr (Composer) composer = composer_new (options, workload->cast, workload->prose);
  g_autofree Draft *drafts = g_new (Draft, options->count);
  GPtrArray *events = g_ptr_array_new_full (options->count, (GDestroyNotify) event_free);

  for (unsigned i = 0; i < options->count; i++) {
    drafts[i] = composer_next (composer);
    g_ptr_array_add (events, drafts[i].event);
  }
  all_cores_for (options->count, sign_draft, &(Signing){ workload, drafts });
  if (options->order != WORKLOAD_OLDEST_FIRST)
    reorder (events, options);
  return events;
}

bool
workload_write (Workload *workload, const char *path, GError **error)
{
  FILE *file = strcmp (path, "-") == 0 ? stdout : fopen (path, "we");

  if (file == NULL)
    return roost_fail_errno (error, errno, "cannot make %s", path);

  g_autoptr (GPtrArray) events = workload_make_events (workload);
  g_autoptr (GString) line = g_string_new (NULL);
  for (unsigned i = 0; i < events->len && !ferror (file); i++) {
    g_string_truncate (line, 0);
    event_append_json (events->pdata[i], line);
    g_string_append_c (line, '\n');
    fwrite (line->str, 1, line->len, file);
  }

  bool written = !ferror (file);
  if ((file == stdout ? fflush (file) : fclose (file)) != 0 || !written)
    return roost_fail_errno (error, errno, "cannot write %s", path);
  return true;
}

const Pubkey *
workload_account (Workload *workload)
{
  return cast_pubkey (workload->cast, CAST_ACCOUNT);
}

const Pubkey *
workload_follow (Workload *workload, unsigned rank)
{
  return cast_pubkey (workload->cast, cast_follow (workload->cast, rank));
}

const Pubkey *
workload_stranger (Workload *workload, unsigned rank)
{
  return cast_pubkey (workload->cast, cast_stranger (workload->cast, rank));
}

const char *
workload_word (Workload *workload, unsigned rank)
{
  return prose_word (workload->prose, SCRIPT_ASCII, rank);
}

const char *
workload_cjk_word (Workload *workload, unsigned rank)
{
  return prose_word (workload->prose, SCRIPT_CJK, rank);
}

const char *
workload_hashtag (Workload *workload, unsigned rank)
{
  return prose_hashtag (workload->prose, rank);
}

EventId
workload_thread_root (Workload *workload)
{
  g_autoptr (Composer) composer =
      composer_new (&workload->options, workload->cast, workload->prose);

  event_free (composer_next (composer).event);
  g_autoptr (Event) root = composer_next (composer).event;
  return root->id;
}
