/* What the fuzz targets share. A target aborts when a property does not hold. */
#pragma once

#include "store/filter/filter.h"

/* Each fuzz-NAME.c defines this. @input has a NUL after it. */
void fuzz_one (Text input);

/* The entry that libFuzzer and replay.c call. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* @event comes back from its JSON as the same bytes. */
void fuzz_check_event (const Event *event);

/* @filter comes back from its JSON as the same JSON. */
void fuzz_check_filter (const Filter *filter);

/* Splits off what comes before the first newline, as a new string. @input keeps the rest. */
char *fuzz_take_line (Text *input);
