/* What roostd is doing, in a few words. */
#pragma once

#include "ui/model/service.h"

typedef struct {
  const char *icon;
  char *headline;
  char *detail;
} SyncSummary;

SyncSummary sync_summary_of (RoostService *service);
void sync_summary_clear (SyncSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SyncSummary, sync_summary_clear)
