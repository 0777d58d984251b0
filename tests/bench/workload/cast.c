#include "tests/bench/workload/cast.h"

#include "tests/bench/workload/dice.h"
#include "tests/bench/workload/workload.h"
#include "tests/bench/workload/zipf.h"

struct Cast {
  unsigned seed, follows;
  Zipf *follow_ranks, *stranger_ranks;
  GPtrArray *keys; /* SigningKey or NULL */
};

Cast *
cast_new (unsigned seed, unsigned follows)
{
  Cast *cast = g_new (Cast, 1);

  cast->seed = seed;
  cast->follows = follows;
  cast->follow_ranks = zipf_new (follows, 1);
  cast->stranger_ranks = zipf_new (WORKLOAD_STRANGERS, 0.8);
  cast->keys = g_ptr_array_new_with_free_func ((GDestroyNotify) signing_key_free);
  return cast;
}

void
cast_free (Cast *cast)
{
  zipf_free (cast->follow_ranks);
  zipf_free (cast->stranger_ranks);
  g_ptr_array_unref (cast->keys);
  g_free (cast);
}

unsigned
cast_follow (G_GNUC_UNUSED const Cast *cast, unsigned rank)
{
  return CAST_ACCOUNT + 1 + rank;
}

unsigned
cast_stranger (const Cast *cast, unsigned rank)
{
  return cast_follow (cast, cast->follows) + rank;
}

unsigned
cast_draw (const Cast *cast, GRand *random, double follow_share)
{
  if (!dice_chance (random, follow_share))
    return cast_stranger (cast, zipf_draw (cast->stranger_ranks, random));
  if (dice_chance (random, 0.005))
    return CAST_ACCOUNT;
  return cast_follow (cast, zipf_draw (cast->follow_ranks, random));
}

const SigningKey *
cast_key (Cast *cast, unsigned person)
{
  if (person >= cast->keys->len)
    g_ptr_array_set_size (cast->keys, (int) person + 1);
  if (cast->keys->pdata[person] == NULL) {
    g_autofree char *seed = g_strdup_printf ("workload %u, person %u", cast->seed, person);
    cast->keys->pdata[person] = signing_key_new_from_seed (seed);
  }
  return cast->keys->pdata[person];
}

const Pubkey *
cast_pubkey (Cast *cast, unsigned person)
{
  return signing_key_get_pubkey (cast_key (cast, person));
}
