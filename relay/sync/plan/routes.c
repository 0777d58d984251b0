#include "relay/sync/plan/routes.h"

/* One person's relay. */
typedef struct {
  unsigned person;
  Health health;
  bool declared; /* and not just hinted at, or a fallback */
} Offer;

typedef struct {
  Route route; /* first, so that a Candidate is freed as its Route */
  GArray *offers;
  double favour;
} Candidate;

typedef struct {
  const Wishes *wishes;
  const RouteFuncs *funcs;
  void *data;
  GPtrArray *candidates;
  GHashTable *by_url;
  uint8_t *heard; /* for each person, from how many working relays live */
  unsigned standing;
} Plan;

static void
candidate_free (void *data)
{
  Candidate *candidate = data;
  g_array_unref (candidate->offers);
  g_array_unref (candidate->route.wants);
  g_free (candidate->route.url);
  g_free (candidate);
}

/* NULL for a relay that must not be contacted. */
static Candidate *
enlist (Plan *plan, const char *url, Roles role)
{
  Candidate *candidate = g_hash_table_lookup (plan->by_url, url);
  if (candidate == NULL) {
    if (plan->funcs->rate (url, NULL, plan->data) == HEALTH_FORBIDDEN)
      return NULL;
    candidate = g_new (Candidate, 1);
    *candidate = (Candidate){
      { .url = g_strdup (url), .wants = g_array_new (false, false, sizeof (Want)) },
      g_array_new (false, false, sizeof (Offer)),
      plan->funcs->is_standing (url, plan->data) ? 1.5 : 1,
    };
    g_ptr_array_add (plan->candidates, candidate);
    g_hash_table_insert (plan->by_url, candidate->route.url, candidate);
  }
  candidate->route.roles |= role;
  return candidate;
}

static const Person *
person_at (const Plan *plan, unsigned index)
{
  return plan->wishes->people->pdata[index];
}

static void
want (Candidate *candidate, Topic topic, const Bytes32 *key, Pace pace, Filter *mirror)
{
  Want item = { topic, *key, pace, mirror };
  g_array_append_val (candidate->route.wants, item);
}

static void
want_lists (const Plan *plan, Candidate *candidate, const Person *person, Pace pace)
{
  want (candidate, TOPIC_PROFILE, &person->key, pace, NULL);
  if (person == plan->wishes->account)
    want (candidate, TOPIC_OWN_LISTS, &person->key, pace, NULL);
}

static void
make_standing (Plan *plan, Candidate *candidate)
{
  plan->standing += !candidate->route.standing;
  candidate->route.standing = true;
}

/* Returns whether any of @urls works for the person. */
static bool
offer (Plan *plan, const GPtrArray *urls, Roles role, unsigned person, bool declared)
{
  bool works = false;
  for (unsigned i = 0; i < urls->len; i++) {
    Candidate *candidate = enlist (plan, urls->pdata[i], role);
    if (candidate == NULL)
      continue;
    Offer item = { person,
                   plan->funcs->rate (urls->pdata[i], &person_at (plan, person)->key, plan->data),
                   declared };
    GArray *offers = candidate->offers;
    if (offers->len == 0 || g_array_index (offers, Offer, offers->len - 1).person != person)
      g_array_append_val (offers, item);
    works |= item.health >= HEALTH_UNPROVEN;
  }
  return works;
}

static void
gather_offers (Plan *plan)
{
  const Wishes *wishes = plan->wishes;
  for (unsigned i = 0; i < wishes->people->len; i++) {
    if (!offer (plan, person_at (plan, i)->write, ROLE_OUTBOX, i, true)) {
      offer (plan, person_at (plan, i)->hints, ROLE_OUTBOX, i, false);
      offer (plan, wishes->fallback, ROLE_FALLBACK, i, false);
    }
    offer (plan, wishes->configured, ROLE_CONFIGURED, i, false);
  }
}

/* Puts live wants on the relays of @urls. The first @most that work stay connected, as do all that
 * the user configured. Returns whether any works. */
static bool
place (Plan *plan, const GPtrArray *urls, Roles role, unsigned most,
       void (*add_wants) (const Plan *plan, Candidate *candidate))
{
  unsigned working = 0;
  for (unsigned i = 0; i < urls->len; i++) {
    Candidate *candidate = enlist (plan, urls->pdata[i], role);
    if (candidate == NULL)
      continue;
    add_wants (plan, candidate);
    bool works = plan->funcs->rate (urls->pdata[i], NULL, plan->data) >= HEALTH_UNPROVEN;
    if (role == ROLE_CONFIGURED || (works && working < most))
      make_standing (plan, candidate);
    working += works;
  }
  return working > 0;
}

static void
want_all_lists (const Plan *plan, Candidate *candidate)
{
  for (unsigned i = 0; i < plan->wishes->people->len; i++)
    want_lists (plan, candidate, person_at (plan, i), PACE_LIVE);
}

static void
want_mentions (const Plan *plan, Candidate *candidate)
{
  want (candidate, TOPIC_MENTIONS, &plan->wishes->account->key, PACE_LIVE, NULL);
  want (candidate, TOPIC_COMMENTS, &plan->wishes->account->key, PACE_LIVE, NULL);
}

static void
want_mirrors (const Plan *plan, Candidate *candidate)
{
  for (unsigned i = 0; i < plan->wishes->mirrors->len; i++) {
    Filter *mirror = plan->wishes->mirrors->pdata[i];
    Bytes32 key = topic_mirror_key (mirror);
    want (candidate, TOPIC_MIRROR, &key, PACE_LIVE, mirror);
  }
}

static void
place_fixed_roles (Plan *plan)
{
  const Wishes *wishes = plan->wishes;
  if (wishes->people->len > 0) {
    place (plan, wishes->configured, ROLE_CONFIGURED, 0, want_all_lists);
    place (plan, wishes->lookup, ROLE_INDEXER, ROUTES_PER_PERSON, want_all_lists);
  }
  if (wishes->account != NULL) {
    place (plan, wishes->configured, ROLE_CONFIGURED, 0, want_mentions);
    if (!place (plan, wishes->account->read, ROLE_INBOX, ROUTES_PER_PERSON, want_mentions))
      place (plan, wishes->fallback, ROLE_FALLBACK, ROUTES_PER_PERSON, want_mentions);
  }
  if (wishes->mirrors->len > 0) {
    place (plan, wishes->configured, ROLE_CONFIGURED, 0, want_mirrors);
    place (plan, wishes->fallback, ROLE_FALLBACK, ROUTES_PER_PERSON, want_mirrors);
  }
}

/* A person's first relay is worth far more than their second, and that than their third. */
static double
worth (const Plan *plan, const Candidate *candidate)
{
  static const double by_heard[ROUTES_PER_PERSON + 1] = { 25, 5, 1, 0 };
  static const double by_health[] = {
    [HEALTH_DOUBTFUL] = 0.02, [HEALTH_UNPROVEN] = 1, [HEALTH_DELIVERED] = 1.5
  };
  double sum = 0;
  for (unsigned i = 0; i < candidate->offers->len; i++) {
    const Offer *item = &g_array_index (candidate->offers, Offer, i);
    sum +=
        by_heard[plan->heard[item->person]] * by_health[item->health] * (item->declared ? 1 : 0.5);
  }
  return sum * candidate->favour;
}

static void
want_person (const Plan *plan, Candidate *candidate, const Offer *item, Pace pace)
{
  want (candidate, TOPIC_NOTES, &person_at (plan, item->person)->key, pace, NULL);
  want_lists (plan, candidate, person_at (plan, item->person), pace);
}

/* A relay that is only configured is listened to as well, but does not count among the three. */
static void
listen_to (Plan *plan, Candidate *candidate)
{
  bool configured = (candidate->route.roles & ROLE_CONFIGURED) != 0;
  make_standing (plan, candidate);

  for (unsigned i = 0; i < candidate->offers->len; i++) {
    const Offer *item = &g_array_index (candidate->offers, Offer, i);
    uint8_t *heard = &plan->heard[item->person];
    bool needed = *heard < ROUTES_PER_PERSON;
    want_person (plan, candidate, item, needed || configured ? PACE_LIVE : PACE_RARE);
    if (needed && item->health >= HEALTH_UNPROVEN && (item->declared || !configured))
      (*heard)++;
  }
  g_array_set_size (candidate->offers, 0);
}

/* Moves each relay that it picks to the front, in the order of picking. */
static void
cover_people (Plan *plan)
{
  GPtrArray *candidates = plan->candidates;
  for (unsigned picked = 0; picked < candidates->len; picked++) {
    unsigned best = candidates->len;
    double best_worth = 0;
    for (unsigned i = picked; i < candidates->len; i++) {
      const Candidate *candidate = candidates->pdata[i];
      double value = candidate->route.standing          ? G_MAXDOUBLE
                     : plan->standing < ROUTES_STANDING ? worth (plan, candidate)
                                                        : 0;
      if (value > best_worth) {
        best = i;
        best_worth = value;
      }
    }
    if (best == candidates->len)
      return;
    listen_to (plan, candidates->pdata[best]);
    g_ptr_array_insert (candidates, (int) picked, g_ptr_array_steal_index (candidates, best));
  }
}

static void
visit_the_rest (Plan *plan)
{
  for (unsigned i = 0; i < plan->candidates->len; i++) {
    Candidate *candidate = plan->candidates->pdata[i];
    for (unsigned j = 0; j < candidate->offers->len; j++) {
      const Offer *item = &g_array_index (candidate->offers, Offer, j);
      want_person (plan, candidate, item, plan->heard[item->person] > 0 ? PACE_RARE : PACE_SOON);
    }
    for (unsigned j = 0; !candidate->route.standing && j < candidate->route.wants->len; j++) {
      Want *item = &g_array_index (candidate->route.wants, Want, j);
      item->pace = MAX (item->pace, PACE_SOON);
    }
  }
}

static int
compare_usefulness (const void *a, const void *b)
{
  const Route *left = *(Route *const *) a, *right = *(Route *const *) b;
  if (left->standing || right->standing)
    return right->standing - left->standing;
  return (int) right->wants->len - (int) left->wants->len;
}

GPtrArray *
routes_plan (const Wishes *wishes, const RouteFuncs *funcs, void *data)
{
  g_autoptr (GHashTable) by_url = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree uint8_t *heard = g_new0 (uint8_t, wishes->people->len);
  Plan plan = { wishes, funcs, data, g_ptr_array_new_with_free_func (candidate_free),
                by_url, heard, 0 };

  place_fixed_roles (&plan);
  gather_offers (&plan);
  cover_people (&plan);
  visit_the_rest (&plan);
  g_ptr_array_sort (plan.candidates, compare_usefulness);
  return plan.candidates;
}
