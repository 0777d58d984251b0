/* From what a user typed to a person's key: an npub, hex, or a NIP-05 address, for which roostd is
 * started and asked. */
#pragma once

#include "ui/model/service.h"

/* Exactly one of @person and @error is set. */
typedef void (*PersonFoundFunc) (const Pubkey *person, const GError *error, void *data);

typedef struct {
  PersonFoundFunc found;
  void *data;
  RoostService *service;
  GCancellable *cancellable; /* NULL at first */
} PersonLookup;

/* Gives up what @lookup was doing before. It must stay where it is until it is cleared, and may get
 * its answer before this returns. */
void person_lookup_start (PersonLookup *lookup, const char *text);
void person_lookup_clear (PersonLookup *lookup);
