/* Sources: their share of the queues, and the callbacks that they are owed. */
#include "daemon/ingest/ingest-private.h"

/* A lane has room for what the verifiers get through during a long commit. */
static const Load lane_limit = { 256 << 10, 160 << 20 };
static const Load source_limits[INGEST_ROLES] = {
  [INGEST_CLIENT] = { 4 << 10, 8 << 20 },
  [INGEST_IMPORT] = { 256 << 10, 160 << 20 },
  [INGEST_RELAY] = { 64 << 10, 48 << 20 },
};
/* Keeps a relay whose signatures are costly from holding up the others. */
static const Load probation_limit = { 1 << 10, 1 << 20 };
/* What a source may have even when others have filled its lane. */
static const Load guaranteed = { 64, 64 << 10 };

/* Reference-counted: by its owner, and by each of its items. */
struct IngestSource {
  Sender sender;
  Ingest *ingest;
  IngestRole role;
  const IngestSourceFuncs *funcs; /* NULL once the owner has let go */
  void *data;
  Load load;
  bool paused, backlog;
  GError *lost; /* why one of its events was not stored; no later barrier can succeed */
};

G_STATIC_ASSERT (offsetof (IngestSource, sender) == 0);

typedef struct {
  IngestDoneFunc done;
  void *data;
  GDestroyNotify destroy;
} Barrier;

IngestSource *
ingest_source_new (Ingest *ingest, IngestRole role, Provenance from, const IngestSourceFuncs *funcs,
                   void *data)
{
  IngestSource *source = g_rc_box_new0 (IngestSource);

  source->sender.from = from;
  source->sender.parse = funcs->parse;
  source->ingest = ingest;
  source->role = role;
  source->funcs = funcs;
  source->data = data;
  return source;
}

static void
source_clear (void *data)
{
  IngestSource *source = data;

  g_clear_error (&source->lost);
}

void
ingest_source_free (IngestSource *source)
{
  if (source == NULL)
    return;
  ingest_source_set_backlog (source, false);
  if (source->paused)
    g_queue_remove (&source->ingest->paused, source);
  source->funcs = NULL;
  source->sender.gone = true;
  g_rc_box_release_full (source, source_clear);
}

void
ingest_source_set_backlog (IngestSource *source, bool backlog)
{
  Ingest *ingest = source->ingest;

  if (backlog == source->backlog)
    return;
  source->backlog = backlog;
  if (backlog ? ingest->backlogs++ == 0 : --ingest->backlogs == 0)
    pipeline_set_bulk (ingest->pipeline, backlog);
}

static bool
load_reaches (Load load, Load limit, unsigned eighths)
{
  return load.events >= limit.events / 8 * eighths || load.bytes >= limit.bytes / 8 * eighths;
}

static bool
is_filled (const IngestSource *source, unsigned eighths)
{
  bool on_probation = source->role == INGEST_RELAY && source->sender.probation > 0;
  Load limit = on_probation ? probation_limit : source_limits[source->role];

  if (load_reaches (source->ingest->loads[source->role], lane_limit, eighths))
    limit = guaranteed;
  return load_reaches (source->load, limit, eighths);
}

bool
ingest_source_is_full (const IngestSource *source)
{
  return source->paused;
}

void
sources_resume (Ingest *ingest)
{
  /* A callback may free any source, or pause its own again. */
  for (unsigned left = ingest->paused.length; left > 0 && ingest->paused.length > 0; left--) {
    IngestSource *source = g_queue_pop_head (&ingest->paused);

    source->paused = is_filled (source, 7);
    if (source->paused)
      g_queue_push_tail (&ingest->paused, source);
    else if (source->funcs->resume != NULL)
      source->funcs->resume (source->data);
  }
}

static Item *
item_new (IngestSource *source, ItemType type)
{
  Item item = { .type = type, .sender = &g_rc_box_acquire (source)->sender };

  return slab_copy (&source->ingest->items[source->role], &item, sizeof item);
}

static void
release_item (Item *item)
{
  g_rc_box_release_full (item->sender, source_clear);
  item_free (item);
}

static void
submit (IngestSource *source, Item *item)
{
  Ingest *ingest = source->ingest;

  if (ingest->stopped) {
    if (source->lost == NULL)
      roost_set_error (&source->lost, ROOST_ERROR_BUSY, "the store is being closed");
    release_item (item);
    return;
  }
  source->load.events++;
  source->load.bytes += item->bytes;
  ingest->loads[source->role].events++;
  ingest->loads[source->role].bytes += item->bytes;
  pipeline_put_item (ingest->pipeline, source->role, item);

  if (!source->paused && is_filled (source, 8)) {
    source->paused = true;
    g_queue_push_tail (&ingest->paused, source);
  }
}

void
ingest_source_submit (IngestSource *source, Event *event, uint64_t tag)
{
  Item *item = item_new (source, ITEM_EVENT);

  item->bytes = event->head.size;
  item_set_event (item, &source->ingest->payloads[source->role], event);
  item->tag = tag;
  submit (source, item);
}

void
ingest_source_submit_text (IngestSource *source, Text text, uint64_t tag)
{
  Item *item = item_new (source, ITEM_EVENT);

  item->text = slab_copy (&source->ingest->payloads[source->role], text.data, text.length);
  item->bytes = text.length;
  item->tag = tag;
  submit (source, item);
}

void
ingest_source_barrier (IngestSource *source, IngestDoneFunc done, void *data,
                       GDestroyNotify destroy)
{
  Item *item = item_new (source, ITEM_BARRIER);
  Barrier barrier = { done, data, destroy };

  item->data = g_memdup2 (&barrier, sizeof barrier);
  if (source->ingest->stopped)
    g_queue_push_tail (&source->ingest->late_barriers, item);
  else
    pipeline_put_item (source->ingest->pipeline, source->role, item);
}

void
ingest_source_hurry (IngestSource *source)
{
  if (!source->ingest->stopped)
    pipeline_put_item (source->ingest->pipeline, source->role, item_new (source, ITEM_HURRY));
}

static void
count_result (Ingest *ingest, const Item *item)
{
  IngestStatus *counts = &ingest->counts;

  if (item->text != NULL)
    return;
  if (item->error != NULL)
    counts->invalid += !item->write_failed;
  else if (item->outcome == STORE_ADDED)
    counts->added++;
  else if (item->outcome == STORE_DUPLICATE)
    counts->duplicates++;
  else
    counts->declined++;
}

static void
finish_event (IngestSource *source, Item *item, const GError *commit_error)
{
  Ingest *ingest = source->ingest;

  if (commit_error != NULL && item->error == NULL && item->outcome != STORE_EPHEMERAL)
    item_fail_write (item, commit_error);
  if (item->write_failed && source->lost == NULL)
    source->lost = g_error_copy (item->error);
  if (item->write_failed && ingest->stopped && ingest->lost_in_stop == NULL)
    ingest->lost_in_stop = g_error_copy (item->error);

  source->load.events--;
  source->load.bytes -= item->bytes;
  ingest->loads[source->role].events--;
  ingest->loads[source->role].bytes -= item->bytes;
  count_result (ingest, item);

  IngestResult result = { item->tag, item->event, item->error, item->write_failed, item->outcome };
  if (source->funcs != NULL)
    source->funcs->result (&result, source->data);
}

static void
finish_barrier (const IngestSource *source, Barrier *barrier, const GError *commit_error)
{
  if (source->funcs != NULL)
    barrier->done (source->lost != NULL ? source->lost : commit_error, barrier->data);
  if (barrier->destroy != NULL)
    barrier->destroy (barrier->data);
  g_free (barrier);
}

void
source_finish_item (Item *item, const GError *commit_error)
{
  IngestSource *source = (IngestSource *) item->sender;

  if (item->type == ITEM_EVENT)
    finish_event (source, item, commit_error);
  else if (item->type == ITEM_BARRIER)
    finish_barrier (source, item->data, commit_error);
  release_item (item);
}
