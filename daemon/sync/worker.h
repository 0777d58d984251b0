/* A thread that does jobs which wait for the disk, in order, off the main loop. The thread exists
 * only while it is needed. */
#pragma once

#include "store/error.h"

typedef struct {
  void (*work) (void *job); /* on the thread */
  void (*done) (void *job); /* then in the main context; may be NULL */
  GDestroyNotify free;      /* last, in the main context */
} WorkerFuncs;

typedef struct Worker Worker;

/* The main context is the thread-default one. */
Worker *worker_new (void);

/* Waits until all work is done. Jobs are freed, and their `done` is no longer called. */
void worker_free (Worker *worker);

void worker_add (Worker *worker, const WorkerFuncs *funcs, void *job);
