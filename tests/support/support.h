/* What the unit tests share. A helper that fails aborts the test, so none returns an error. */
#pragma once

#include "store/filter/filter.h"
#include "store/verify/sign.h"
#include "store/write/writer.h"

/* The test's time limit ends a wait that is in vain. */
#define RUN_UNTIL(condition)                                                                       \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, true)

/* The path of a new, empty folder. Freeing it removes the folder and all that it holds:
 *
 *   g_autoptr (ScratchDir) directory = scratch_dir_new (); */
typedef char ScratchDir;
ScratchDir *scratch_dir_new (void);
void scratch_dir_free (ScratchDir *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScratchDir, scratch_dir_free)

/* Test people are known by number. Their keys last as long as the process. Any thread. */
const SigningKey *test_key (unsigned author);
const Pubkey *test_pubkey (unsigned author);

/* For printf: `test_event (1, 2, 100, "hi", "[[\"p\",\"%s\"]]", TEST_HEX (test_pubkey (3)))`. */
#define TEST_HEX(bytes32) (bytes32_to_hex (bytes32).text)

/* A signed event. @tags is a printf format for the tags as JSON, in which ' may stand for ", or
 * NULL for none: `test_event (KIND_NOTE, 2, 100, "hi", "[['e','%s']]", TEST_HEX (&root->id))`. */
Event *test_event (uint16_t kind, unsigned author, int64_t created_at, const char *content,
                   const char *tags, ...) G_GNUC_PRINTF (5, 6);

/* JSON, or a filter, from a printf format in which ' may stand for ". */
json_t *test_json (const char *format, ...) G_GNUC_PRINTF (1, 2);
Filter *test_filter (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* The path of @name in $ROOST_TEST_DATA, or in ../shared/data beside the source. If it is not
 * there, marks the test as skipped and returns NULL. */
char *test_data_path (const char *name);

/* The real signed events (Event) of that folder; skips in the same way. */
GPtrArray *test_real_events (void);

/* A store of its own, open for writing, which is removed when freed. */
typedef struct {
  ScratchDir *directory;
  StoreWriter *writer;
  Store *store; /* the writer's */
} ScratchStore;

ScratchStore *scratch_store_new (void);
void scratch_store_free (ScratchStore *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScratchStore, scratch_store_free)

/* Verifies @event and adds it with ORIGIN_LOCAL. It shows after the next commit. */
StoreOutcome scratch_store_add (ScratchStore *scratch, const Event *event);
void scratch_store_commit (ScratchStore *scratch);

/* Commits, then takes a snapshot. */
Snapshot *scratch_store_snapshot (ScratchStore *scratch);
