/* A disk that fails on request, and shows what a power cut would leave.
 *
 * It takes the place of libc's writing and syncing calls for the whole program, LMDB's included.
 * Only a successful sync makes a write or a name durable, and a failed one forgets that the data
 * was waiting, as Linux does. One thread only. */
#pragma once

#include <glib.h>

typedef struct {
  unsigned failing_step; /* counting from 1; 0 for none */
  int failure;           /* its errno */
  /* Called before each step; may be NULL. What it does itself is not watched. */
  void (*before_step) (void *data);
  void *data;
} FaultPlan;

/* Begins to watch @directory, which is empty. */
void faulty_disk_start (const char *directory, const FaultPlan *plan);

/* Calls @func without watching what it does. */
void faulty_disk_look_away (void (*func) (void *data), void *data);

/* Returns how many steps there were. */
unsigned faulty_disk_stop (void);

/* Fills @directory with what could be found after a power cut now: all that is durable, and a
 * random choice of the sectors and names that are not. With a NULL @random, none of those. */
void faulty_disk_cut_power (const char *directory, GRand *random);
