/* One side of a NIP-77 exchange for tests/e2e/test_negentropy.py. Its input is a line of JSON with
 * its items, [[created_at, id], ...], then the other side's messages. A client that is done prints
 * ["DONE", needed ids, ids that it alone has].
 *
 *   negentropy-probe client|relay FRAME_LIMIT */
#include <stdio.h>

#include "relay/wire/client-message.h"
#include "relay/wire/negentropy.h"
#include "relay/wire/relay-message.h"
#include "store/event/json-string.h"

static char *
read_line (void)
{
  char *line = NULL;
  size_t size = 0;
  if (getline (&line, &size, stdin) < 0)
    g_clear_pointer (&line, free);
  return line;
}

static NegentropySet *
read_set (void)
{
  g_autofree char *line = read_line ();
  g_assert_nonnull (line);
  g_autoptr (json_t) items = json_parse (text_of (line), NULL);

  NegentropySet *set = negentropy_set_new ();
  for (size_t i = 0; i < json_array_size (items); i++) {
    const json_t *item = json_array_get (items, i);
    Text hex = json_string_text (json_array_get (item, 1));
    EventId id;
    g_assert_true (bytes32_from_hex (hex.data, hex.length, &id));
    negentropy_set_add (set, json_integer_value (json_array_get (item, 0)), &id);
  }
  negentropy_set_seal (set);
  return set;
}

static void
append_ids (GString *out, const GArray *ids)
{
  g_string_append (out, ",[");
  for (unsigned i = 0; i < ids->len; i++)
    json_string_append_bytes32 (&g_array_index (ids, EventId, i),
                                g_string_append (out, i > 0 ? "," : ""));
  g_string_append_c (out, ']');
}

static void
play_client (const NegentropySet *set, size_t frame_limit)
{
  g_autoptr (GArray) need = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GArray) have = g_array_new (false, false, sizeof (EventId));
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (Filter) everything = filter_new ();
  g_autoptr (GBytes) opening = negentropy_open (set);
  client_message_append_neg_open (out, "n", everything, opening);

  for (bool goes_on = true; goes_on;) {
    puts (out->str);
    g_string_truncate (out, 0);

    g_autofree char *line = read_line ();
    g_auto (RelayMessage) message = { 0 };
    g_autoptr (GBytes) reply = NULL;
    g_assert_true (line != NULL && relay_message_parse (text_of (line), &message, NULL));
    g_assert_true (negentropy_continue (set, message.frame, frame_limit, need, have, &reply, NULL));
    goes_on = reply != NULL;
    if (goes_on)
      client_message_append_neg_msg (out, "n", reply);
  }

  append_ids (out, need);
  append_ids (out, have);
  printf ("[\"DONE\"%s]\n", out->str);
}

static void
play_relay (const NegentropySet *set, size_t frame_limit)
{
  for (char *line; (line = read_line ()) != NULL; free (line)) {
    g_auto (ClientMessage) message = { 0 };
    g_assert_true (client_message_parse (text_of (line), &message, NULL));
    g_autoptr (GBytes) answer = negentropy_answer (set, message.frame, frame_limit, NULL);
    g_assert_nonnull (answer);

    g_autoptr (GString) out = g_string_new (NULL);
    relay_message_append_neg_msg (out, message.subscription, answer);
    puts (out->str);
  }
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 3);
  setvbuf (stdout, NULL, _IOLBF, 0);
  g_autoptr (NegentropySet) set = read_set ();
  (g_str_equal (argv[1], "client") ? play_client : play_relay) (set, strtoul (argv[2], NULL, 10));
  return 0;
}
