/* One relay's queue of single requests, which are sent as there is room and sent again when the
 * relay only put them off. */
#pragma once

#include "relay/sync/link/link.h"

typedef struct {
  void (*verified) (const Event *event, StoreOutcome outcome, void *data); /* may be NULL */
  /* Called once, never from within errands_add(), and free to add more. @request has settled; it is
   * NULL if the errand was never sent. */
  void (*done) (const Request *request, Filter *filter, void *data);
} ErrandFuncs;

typedef struct Errands Errands;

Errands *errands_new (Link *link);

/* Fails what still waits. The link must be gone already, so that no request is left. */
void errands_free (Errands *errands);

/* Takes a reference to @filter. Someone waits for an @urgent one, so it goes first. */
void errands_add (Errands *errands, RequestType type, Filter *filter, bool urgent,
                  const ErrandFuncs *funcs, void *data);

bool errands_are_waiting (const Errands *errands, bool urgent_only);

/* Sends the urgent ones or the others, which always leave some room for paging. */
void errands_send (Errands *errands, bool urgent);

/* Ends all that wait, unsent. */
void errands_fail (Errands *errands);

/* Whether @request, which may be NULL, got an answer that is as complete as this relay's get. */
bool errand_was_answered (const Request *request);
