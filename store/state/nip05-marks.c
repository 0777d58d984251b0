#include "store/state/nip05-marks.h"

#include <inttypes.h>

/* An entry is "PUBKEY ADDRESS": "+" or "-", then when to ask again. */
#define SPACE STATE_OWN_PREFIX "nip05"

enum {
  HOUR = 60 * 60,
  DAY = 24 * HOUR,
  KEPT_SECONDS = 60 * DAY,
};

static const int64_t seconds_until_next_check[] = {
  [NIP05_CONFIRMED] = 3 * DAY,
  [NIP05_REFUTED] = DAY,
  [NIP05_UNREACHABLE] = HOUR,
};

static char *
key_new (const Pubkey *person, const char *address)
{
  return g_strconcat (bytes32_to_hex (person).text, " ", address, NULL);
}

static Nip05Mark
decode (Text value)
{
  if (value.length == 0)
    return (Nip05Mark){ 0 };

  g_autofree char *text = g_strndup (value.data, value.length);
  return (Nip05Mark){ text[0] == '+', g_ascii_strtoll (text + 1, NULL, 10) };
}

bool
nip05_mark_get (State *state, const Pubkey *person, const char *address, Nip05Mark *out,
                GError **error)
{
  g_autofree char *key = key_new (person, address);
  g_autofree char *value = NULL;
  if (!state_get (state, SPACE, key, &value, error))
    return false;

  *out = decode (text_of (value != NULL ? value : ""));
  return true;
}

bool
nip05_mark_record (State *state, const Pubkey *person, const char *address, Nip05Outcome outcome,
                   GError **error)
{
  g_autofree char *key = key_new (person, address);
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  StateEntry earlier;
  if (txn == NULL || !state_txn_get (txn, SPACE, key, &earlier, error))
    return false;

  int64_t now = state_txn_get_time (txn);
  bool earlier_stands = outcome == NIP05_UNREACHABLE && decode (earlier.value).verified;
  g_autofree char *value =
      g_strdup_printf ("%c%" PRId64, outcome == NIP05_CONFIRMED || earlier_stands ? '+' : '-',
                       now + seconds_until_next_check[outcome]);
  return state_txn_set (txn, SPACE, key, text_of (value),
                        earlier_stands ? earlier.expires_at : now + KEPT_SECONDS, error) &&
         state_txn_commit (txn, error);
}
