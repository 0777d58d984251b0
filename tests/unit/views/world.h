/* A store and its user state, for the tests of the views. Person 0 is the account. */
#pragma once

#include "store/event/kinds.h"
#include "store/state/lists.h"
#include "store/views/json/commands.h"
#include "tests/support/support.h"

#define ID(event) TEST_HEX (&(event)->id)
#define KEY(person) TEST_HEX (test_pubkey (person))

/* An id that no event has. */
#define ABSENT(number) KEY (900 + (number))

typedef struct {
  ScratchStore *scratch;
  State *state;
  GPtrArray *events;
  Snapshot *snapshot; /* these two are as of the last world_look() */
  Viewer *viewer;
  ViewMemo memo;
} World;

static inline World *
world_new (void)
{
  World *world = g_new0 (World, 1);
  world->scratch = scratch_store_new ();
  world->state = state_open (world->scratch->directory, NULL);
  world->events = event_list_new ();
  g_assert_nonnull (world->state);
  return world;
}

static inline void
world_free (World *world)
{
  g_clear_pointer (&world->viewer, viewer_unref);
  g_clear_pointer (&world->snapshot, snapshot_free);
  view_memo_clear (&world->memo);
  g_ptr_array_unref (world->events);
  state_unref (world->state);
  scratch_store_free (world->scratch);
  g_free (world);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (World, world_free)

/* Takes @event, and keeps it as long as the world. */
static inline const Event *
world_keep (World *world, Event *event)
{
  g_ptr_array_add (world->events, event);
  return event;
}

static inline const Event *
world_store (World *world, const Event *event)
{
  scratch_store_add (world->scratch, event);
  return event;
}

/* These take the arguments of test_event(). A draft is not stored. */
#define world_draft(world, ...) world_keep (world, test_event (__VA_ARGS__))
#define world_add(world, ...) world_store (world, world_draft (world, __VA_ARGS__))

static inline void
world_list (World *world, StateList list, const char *item)
{
  g_assert_true (state_list_add (world->state, list, item, NULL));
}

static inline void
world_look_as (World *world, const Pubkey *account)
{
  g_autoptr (GError) error = NULL;
  g_clear_pointer (&world->viewer, viewer_unref);
  g_clear_pointer (&world->snapshot, snapshot_free);
  world->snapshot = scratch_store_snapshot (world->scratch);
  world->viewer =
      viewer_load (world->state, world->snapshot, &(ViewerSettings){ .account = account }, &error);
  g_assert_no_error (error);
}

static inline void
world_look (World *world)
{
  world_look_as (world, test_pubkey (0));
}
