/* `roost check`: the log against its checksums, and the indexes against the log. It needs no
 * lock, so it can run beside a daemon. */
#pragma once

#include <gio/gio.h>

#include "store/store.h"

typedef struct {
  uint64_t events, signatures; /* how many were checked */
  GPtrArray *problems;         /* char *, for people; empty if the store is sound */
} CheckReport;

void check_report_clear (CheckReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CheckReport, check_report_clear)

/* Checks the store as of its latest commit; if @deep, every id and signature too. @report starts
 * zeroed. Damage is a problem in it, and only a failure to look is an error. */
bool check_store (Store *store, bool deep, CheckReport *report, GCancellable *cancellable,
                  GError **error);
