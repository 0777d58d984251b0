/* What moves through the pipeline. One thread at a time has a batch, and with it all its items. */
#pragma once

#include <stdatomic.h>

#include "daemon/ingest/ingest.h"
#include "daemon/ingest/slab.h"

/* The part of a source that the threads see. It outlives the source's items. */
typedef struct {
  Provenance from;
  Event *(*parse) (Text text, GError **error);
  atomic_int probation; /* how many more of its signatures are checked one at a time */
  atomic_bool gone;     /* its text need not be parsed any more */
} Sender;

typedef enum {
  ITEM_EVENT,
  ITEM_BARRIER,
  ITEM_HURRY,
} ItemType;

/* An item, its text and its event are all copies in slabs. */
typedef struct {
  ItemType type;
  Sender *sender;
  size_t bytes;
  char *text; /* until it is parsed */
  Event *event;
  /* After the verifier, an event without an error is hashed. It is verified too, unless its id is
   * thought to be known. */
  const HashedEvent *hashed;
  const VerifiedEvent *verified;
  GError *error;
  bool write_failed;
  StoreOutcome outcome;
  /* The submitter's own. */
  uint64_t tag;
  void *data;
} Item;

/* Neighbouring items of one role. */
typedef struct {
  IngestRole role;
  uint32_t number; /* counts up, and wraps */
  GPtrArray *items;
  bool hurried;
  bool verified;
  unsigned written; /* how many items the writer has dealt with */
} ItemBatch;

void item_free (Item *item);

/* Takes @event, which may be NULL, and keeps a copy. */
void item_set_event (Item *item, Slab *slab, Event *event);

/* Marks an event that is genuine, as far as is known, as not stored. */
void item_fail_write (Item *item, const GError *cause);

/* Checks the signature of @item by itself. A wrong one puts its sender on probation. */
bool item_verify_alone (Item *item);

/* Leaves the items alone. */
void item_batch_free (ItemBatch *batch);
