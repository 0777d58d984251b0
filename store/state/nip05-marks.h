/* What NIP-05 hosts last said of people, kept so that marks show offline. */
#pragma once

#include "store/state/state.h"

/* All zeros if nothing is known. */
typedef struct {
  bool verified;
  int64_t ask_again_at;
} Nip05Mark;

typedef enum {
  NIP05_CONFIRMED,
  NIP05_REFUTED,
  NIP05_UNREACHABLE, /* an earlier answer stands, until it is too old */
} Nip05Outcome;

/* @address is as the person's profile has it. Never waits. */
bool nip05_mark_get (State *state, const Pubkey *person, const char *address, Nip05Mark *out,
                     GError **error);

/* Waits for the disk. */
bool nip05_mark_record (State *state, const Pubkey *person, const char *address,
                        Nip05Outcome outcome, GError **error);
