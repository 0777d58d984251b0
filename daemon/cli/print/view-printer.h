/* The items of the views (docs/views.md), laid out for people. Notes need their "tokens". */
#pragma once

#include "daemon/cli/print/output.h"
#include "store/store.h"

typedef struct {
  Output *output;
  Snapshot *snapshot; /* for the names of those who are mentioned */
  bool reveals;       /* what is behind a content warning */
} ViewPrinter;

typedef void (*ViewPrintFunc) (const ViewPrinter *printer, const json_t *item);

void view_print_note (const ViewPrinter *printer, const json_t *item);
void view_print_thread_node (const ViewPrinter *printer, const json_t *item);
void view_print_profile (const ViewPrinter *printer, const json_t *person);

/* On one line. */
void view_print_person (const ViewPrinter *printer, const json_t *person);
