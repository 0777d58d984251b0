#include "store/event/json-string.h"
#include "store/state/kv.h"
#include "tests/support/support.h"

/* Arguments beside the namespace "n", and the result or a part of the error's message. */
typedef const char *const Step[2];

static json_t *
run (State *state, const char *members, GError **error)
{
  g_autoptr (json_t) arguments = test_json ("{%s}", members);
  if (json_object_get (arguments, "namespace") == NULL)
    json_object_set_new (arguments, "namespace", json_string ("n"));
  return kv_run (state, arguments, error);
}

static void
play (State *state, const Step *steps)
{
  for (; (*steps)[0] != NULL; steps++) {
    const char *members = (*steps)[0], *outcome = (*steps)[1];
    g_autoptr (GError) error = NULL;
    g_autoptr (json_t) result = run (state, members, &error);
    g_autoptr (json_t) expected = outcome[0] == '{' ? test_json ("%s", outcome) : NULL;
    g_autofree char *said = result != NULL ? json_dumps (result, 0) : g_strdup (error->message);
    if (expected != NULL ? !json_equal (result, expected)
                         : result != NULL || strstr (said, outcome) == NULL)
      g_test_fail_printf ("%s gave %s", members, said);
  }
}

static void
test_script (const void *steps)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  state_set_time (state, 100);
  play (state, steps);
}

static const Step strings[] = {
  { "'op':'get','key':'k'", "{'found':false,'value':null}" },
  { "'op':'set','key':'k','value':'é\\u0000 1.0','typed':true", "{}" },
  { "'op':'get','key':'k'", "{'found':true,'value':'é\\u0000 1.0'}" },
  { "'op':'set','key':'k','value':[1, 0.1]", "{}" },
  { "'op':'get','key':'k'", "{'found':true,'value':'[1,0.1]'}" },
  { "'op':'del','key':'k'", "{'found':true}" },
  { "'op':'del','key':'k'", "{'found':false}" },
  { NULL },
};

static const Step counters[] = {
  { "'op':'incr','key':'k','ttl':5", "{'value':1}" },
  { "'op':'incr','key':'k','value':'-4','typed':true", "{'value':-3}" },
  { "'op':'get','key':'k'", "{'found':true,'value':'-3','expires_at':105}" },
  { "'op':'incr','key':'k','value':0.5", "{'value':-2.5}" },
  { "'op':'incr','key':'k','value':'1'", "amount to add is not a number" },
  { "'op':'set','key':'k','value':'9223372036854775807'", "{}" },
  { "'op':'incr','key':'k'", "does not fit" },
  { "'op':'get','key':'k'", "{'found':true,'value':'9223372036854775807'}" },
  { "'op':'set','key':'k','value':'word'", "{}" },
  { "'op':'incr','key':'k'", "not JSON" },
  { NULL },
};

static const Step lists[] = {
  { "'op':'pull','key':'k'", "{'found':false,'value':null,'length':0}" },
  { "'op':'push','key':'k','value':'1','typed':true", "{'length':1}" },
  { "'op':'push','key':'k','value':'1'", "{'length':2}" },
  { "'op':'push','key':'k','value':'word','typed':true", "{'length':3}" },
  { "'op':'push','key':'k','value':1", "{'length':4}" },
  { "'op':'pull','key':'k','value':1", "{'found':true,'value':1,'length':2}" },
  { "'op':'pull','key':'k'", "{'found':true,'value':'1','length':1}" },
  { "'op':'get','key':'k','path':'0'", "{'found':true,'value':'word'}" },
  { "'op':'push','key':'k','path':'0','value':2", "not a list" },
  { NULL },
};

static const Step paths[] = {
  { "'op':'set','key':'k','path':'a.b','value':0.30000000000000004", "{}" },
  { "'op':'incr','key':'k','path':'a.x\\\\.y'", "{'value':1}" },
  { "'op':'push','key':'k','path':'list','value':{}", "{'length':1}" },
  { "'op':'set','key':'k','path':'list.0.on','value':'true','typed':true", "{}" },
  { "'op':'get','key':'k','path':'a'", "{'found':true,'value':{'b':0.30000000000000004,'x.y':1}}" },
  { "'op':'get','key':'k','path':'list'", "{'found':true,'value':[{'on':true}]}" },
  { "'op':'set','key':'k','path':'a.b.c','value':1", "neither an object nor a list" },
  { "'op':'set','key':'k','path':'list.2','value':1", "a number up to 1" },
  { "'op':'del','key':'k','path':'no.such'", "{'found':false}" },
  { "'op':'del','key':'k','path':'a'", "{'found':true}" },
  { "'op':'del','key':'k','path':'list.0'", "{'found':true}" },
  { "'op':'get','key':'k'", "{'found':true,'value':'{\\\"list\\\":[]}'}" },
  { NULL },
};

static const Step listing[] = {
  { "'op':'set','key':'a','value':'0'", "{}" },
  { "'op':'set','key':'b2','value':'2'", "{}" },
  { "'op':'set','key':'b1','value':'1','ttl':1", "{}" },
  { "'op':'set','key':'c','value':'3'", "{}" },
  { "'op':'list','key':'b','limit':1",
    "{'entries':[{'key':'b1','value':'1','expires_at':101}],'more':true}" },
  { "'op':'list','key':'b','limit':1,'after':'b1'",
    "{'entries':[{'key':'b2','value':'2'}],'more':false}" },
  { "'op':'list','namespace':'other'", "{'entries':[],'more':false}" },
  { NULL },
};

static const Step refusals[] = {
  { "'op':'drop'", "op must be" },
  { "'op':'set','key':'k'", "set needs a value" },
  { "'op':'get','key':'k','ttl':1", "get takes no ttl" },
  { "'op':'get','key':'a\\u0000b'", "key must be a string" },
  { "'op':'set','key':'k','value':'v','ttl':0", "ttl must be" },
  { "'op':'get','namespace':'','key':'k'", "namespace is empty" },
  { "'op':'del','namespace':'roost.follows','key':'k'", "can only be read" },
  { "'op':'incr','namespace':'roost.counters','key':'relays'", "can only be read" },
  { "'op':'list','namespace':'roost.follows'", "{'entries':[],'more':false}" },
  { NULL },
};

static void
test_namespaces (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  state_set_time (state, 100);
  play (state, (Step[]){ { "'op':'incr','namespace':'a','key':'k'", "{'value':1}" },
                         { "'op':'incr','namespace':'a.b','key':'k'", "{'value':1}" },
                         { "'op':'incr','namespace':'brief','key':'k','ttl':1", "{'value':1}" },
                         { NULL } });
  state_set_time (state, 101);
  g_autoptr (json_t) arguments = test_json ("{'op':'list'}");
  g_autoptr (json_t) result = kv_run (state, arguments, NULL);
  g_autoptr (json_t) expected = test_json ("{'namespaces':['a','a.b']}");
  g_assert_true (json_equal (result, expected));
}

enum {
  THREADS = 4,
  INCREMENTS_EACH = 15,
};

static void *
increment (void *state)
{
  for (int i = 0; i < INCREMENTS_EACH; i++) {
    g_autoptr (json_t) result = run (state, "'op':'incr','key':'k'", NULL);
    g_assert_nonnull (result);
  }
  return NULL;
}

static void
test_no_increment_is_lost (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  GThread *threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    threads[i] = g_thread_new ("increment", increment, state);
  for (size_t i = 0; i < THREADS; i++)
    g_thread_join (threads[i]);
  play (state, (Step[]){ { "'op':'get','key':'k'", "{'found':true,'value':'60'}" }, { NULL } });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/kv/strings", strings, test_script);
  g_test_add_data_func ("/kv/counters", counters, test_script);
  g_test_add_data_func ("/kv/lists", lists, test_script);
  g_test_add_data_func ("/kv/paths", paths, test_script);
  g_test_add_data_func ("/kv/listing", listing, test_script);
  g_test_add_data_func ("/kv/refusals", refusals, test_script);
  g_test_add_func ("/kv/namespaces", test_namespaces);
  g_test_add_func ("/kv/no-increment-is-lost", test_no_increment_is_lost);
  return g_test_run ();
}
