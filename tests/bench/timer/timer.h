/* The commands of roost-timer: the parts of the benchmark in which Python would be what is measured
 * (docs/benchmark.md). Each takes the arguments after its name, as many as main.c says. */
#pragma once

#include "store/event/event.h"

/* These answer the requests on standard input (answer.h). */
bool time_library (char **arguments, GError **error);
bool time_scan (char **arguments, GError **error);
bool time_remote (char **arguments, GError **error);

/* Imports through the usual pipeline, but checks each signature by itself. */
bool import_one_at_a_time (char **arguments, GError **error);

/* Keeps a daemon busy, and prints how many deliveries were due, made and doubled, the events a
 * second up to the last delivery, and the export's longest pause in seconds. */
bool apply_load (char **arguments, GError **error);

/* A new signed event with the tag ["t", "probe-@topic"], whose content begins with @number. Its
 * kind and date keep it out of the results of every timed query. */
Event *make_probe_event (unsigned topic, unsigned number);
