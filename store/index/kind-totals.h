/* How many events of each kind the store holds, kept up by every commit. */
#pragma once

#include "store/event/kinds.h"
#include "store/index/index.h"

/* Changes to the totals: KindTotal by kind. They wrap around, so a decrease is a large number. */
typedef GHashTable KindChanges;

KindChanges *kind_changes_new (void);
void kind_changes_add (KindChanges *changes, const Event *event);
void kind_changes_subtract (KindChanges *changes, const Event *event);
void kind_changes_apply (KindChanges *changes, IndexTxn *txn);

/* The totals (KindTotal) that are not zero, by ascending kind. */
GArray *kind_totals_list (IndexTxn *txn);
