/* The one path by which events reach the store: from imports, relays and local clients alike.
 *
 *   main context -> bounded queues -> verifier threads -> writer thread -> main context
 *
 * In live mode whatever is queued is verified and committed at once. In bulk mode, which holds
 * while a source has a backlog and no client waits, signatures are checked in big batches and
 * commits are few.
 *
 * All functions are for the thread of the main context that was the thread-default one at
 * ingest_new(), and only ingest_stop() and ingest_free() block. Callbacks run in that context,
 * never from within another of these functions but those two, and may call any but those two. */
#pragma once

#include "store/write/writer.h"

typedef struct Ingest Ingest;

/* One sender of events. Its results come in the order of submission, one for each event. */
typedef struct IngestSource IngestSource;

typedef enum {
  /* Goes ahead of the others. Each result waits for the commit, which is made at once, so it is fit
   * for an OK. A failed write is reported in the result. */
  INGEST_CLIENT,
  /* Results come before the commit. A failed write is reported in the results and barriers that
   * follow it. */
  INGEST_IMPORT,
  /* Results come before the commit. Through a failed write its events and barriers are held, until
   * writing works again or ingest stops. */
  INGEST_RELAY,
} IngestRole;

typedef struct {
  uint64_t tag;
  const Event *event; /* borrowed; NULL for text that did not parse */
  /* NULL if the event is genuine. ROOST_ERROR_INVALID or ROOST_ERROR_LIMIT if it is not, which
   * covers a date too far ahead. If @write_failed, the cause of that. */
  const GError *error;
  bool write_failed;
  StoreOutcome outcome; /* unless @error; never STORE_FUTURE */
} IngestResult;

typedef struct {
  void (*result) (const IngestResult *result, void *data);
  /* There is room again after ingest_source_is_full() became true. May be NULL. */
  void (*resume) (void *data);
  /* For ingest_source_submit_text(), else NULL. It runs on the verifier threads. */
  Event *(*parse) (Text text, GError **error);
} IngestSourceFuncs;

typedef struct {
  bool bulk;
  uint64_t added, duplicates, declined,
      invalid;                        /* since the start; declined is any other outcome */
  double events_per_second;           /* results, over the last few seconds */
  size_t queued_events, queued_bytes; /* submitted, and still without a result */
  size_t verify_queue, write_queue;   /* of those events, how many await each stage */
  uint64_t signatures_batched, signatures_single; /* how many were checked in each way */
  uint64_t commits;
  const GError *write_error; /* NULL while writing works; valid until the context next runs */
} IngestStatus;

/* @error is NULL on success, and borrowed. */
typedef void (*IngestDoneFunc) (const GError *error, void *data);

/* Starts the threads. From here until ingest_stop() only they may use @writer, which is borrowed.
 */
Ingest *ingest_new (StoreWriter *writer);

/* Verifies and commits all that was submitted, runs the tasks that wait, makes every outstanding
 * callback, and ends the threads. Events submitted from then on are dropped without a result. False
 * if something could not be written. */
bool ingest_stop (Ingest *ingest, GError **error);

/* Stops first, if need be. Free the sources before this. */
void ingest_free (Ingest *ingest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Ingest, ingest_free)

IngestStatus ingest_get_status (Ingest *ingest);

/* Calls @func after each attempt to commit, before the results and barriers that waited for it. The
 * commit may have been empty. */
void ingest_add_commit_hook (Ingest *ingest, IngestDoneFunc func, void *data);
void ingest_remove_commit_hook (Ingest *ingest, IngestDoneFunc func, void *data);

/* Runs @task on the writer thread between two commits, then @done (which may be NULL) in the main
 * context, with the error of the task or of the commit after it. The task runs even when writes are
 * failing, as it may be what makes room. Nothing is written meanwhile, so keep it short. Must not
 * be called once ingest_stop() has returned; during it, @done gets an error and @task is not run.
 */
typedef bool (*IngestTaskFunc) (StoreWriter *writer, void *data, GError **error);
void ingest_run_task (Ingest *ingest, IngestTaskFunc task, IngestDoneFunc done, void *data);

/* For the benchmark: checks every signature by itself, to show what batches gain. */
void ingest_disable_batches (Ingest *ingest);

/* @funcs must outlive the source. */
IngestSource *ingest_source_new (Ingest *ingest, IngestRole role, Provenance from,
                                 const IngestSourceFuncs *funcs, void *data);

/* No callback follows, not even a barrier's. Submitted events are still stored; text that is not
 * yet parsed is dropped. */
void ingest_source_free (IngestSource *source);

/* Takes @event. It is never refused for want of room: ask ingest_source_is_full() afterwards. */
void ingest_source_submit (IngestSource *source, Event *event, uint64_t tag);

/* Copies @text, for the source's parse function. */
void ingest_source_submit_text (IngestSource *source, Text text, uint64_t tag);

/* If true, stop reading from the sender until the resume callback. */
bool ingest_source_is_full (const IngestSource *source);

/* Calls @done once all that @source has submitted so far has had its result and is on disk, which
 * in bulk mode can take seconds. @destroy, unless NULL, is called on @data after that, or in its
 * place if the source is gone. */
void ingest_source_barrier (IngestSource *source, IngestDoneFunc done, void *data,
                            GDestroyNotify destroy);

/* Somebody waits for what @source has submitted: has it verified and committed without delay. */
void ingest_source_hurry (IngestSource *source);

/* Whether much more is known to be coming. In bulk mode a result may wait for a batch to fill: up
 * to 20 ms after the last event came, and 300 ms in all. So ask for the next page before it. */
void ingest_source_set_backlog (IngestSource *source, bool backlog);
