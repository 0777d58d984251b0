#include "store/state/relay-numbers.h"

#include <inttypes.h>

#define NUMBER_OF_URL STATE_OWN_PREFIX "relay-numbers"
#define URL_OF_NUMBER STATE_OWN_PREFIX "relay-urls"
#define COUNTERS STATE_OWN_PREFIX "counters"
#define COUNTER_KEY "relays"

typedef struct {
  char text[sizeof "4294967295"];
} Decimal;

static Decimal
decimal_of (uint32_t number)
{
  Decimal decimal;
  g_snprintf (decimal.text, sizeof decimal.text, "%" PRIu32, number);
  return decimal;
}

/* 0 if there is none. */
static bool
get_number (StateTxn *txn, const char *space, const char *key, uint32_t *out, GError **error)
{
  StateEntry entry;
  if (!state_txn_get (txn, space, key, &entry, error))
    return false;
  g_autofree char *text = g_strndup (entry.value.data, entry.value.length);
  *out = text != NULL ? (uint32_t) g_ascii_strtoull (text, NULL, 10) : 0;
  return true;
}

static bool
put (StateTxn *txn, const char *space, const char *key, const char *value, GError **error)
{
  return state_txn_set (txn, space, key, text_of (value), STATE_NEVER_EXPIRES, error);
}

static bool
assign (StateTxn *txn, const char *url, uint32_t *out, GError **error)
{
  if (!get_number (txn, NUMBER_OF_URL, url, out, error))
    return false;
  if (*out != 0)
    return true;
  if (!get_number (txn, COUNTERS, COUNTER_KEY, out, error))
    return false;

  Decimal number = decimal_of (++*out);
  return put (txn, COUNTERS, COUNTER_KEY, number.text, error) &&
         put (txn, NUMBER_OF_URL, url, number.text, error) &&
         put (txn, URL_OF_NUMBER, number.text, url, error);
}

bool
relay_number_find (State *state, const char *url, uint32_t *out, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  return txn != NULL && get_number (txn, NUMBER_OF_URL, url, out, error);
}

bool
relay_number_assign (State *state, const char *url, uint32_t *out, GError **error)
{
  if (!relay_number_find (state, url, out, error))
    return false;
  if (*out != 0)
    return true;
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  return txn != NULL && assign (txn, url, out, error) && state_txn_commit (txn, error);
}

bool
relay_number_get_url (State *state, uint32_t number, char **out, GError **error)
{
  return state_get (state, URL_OF_NUMBER, decimal_of (number).text, out, error);
}
