#include "relay/sync/context/quest.h"

struct Quest {
  Puller *puller;
  bool urgent;
  const QuestFuncs *funcs;
  void *data;
  unsigned pending, events;
  GHashTable *asked, *answered; /* of Peer */
  GHashTable *missed;           /* of URLs */
};

/* One filter at one relay. */
typedef struct {
  Quest *quest;
  Peer *peer;
  unsigned pages_left;
} Leg;

Quest *
quest_new (Puller *puller, bool urgent, const QuestFuncs *funcs, void *data)
{
  Quest *quest = g_new (Quest, 1);
  *quest = (Quest){ .puller = puller,
                    .urgent = urgent,
                    .funcs = funcs,
                    .data = data,
                    .asked = g_hash_table_new (NULL, NULL),
                    .answered = g_hash_table_new (NULL, NULL),
                    .missed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  return quest;
}

void
quest_free (Quest *quest)
{
  g_return_if_fail (quest_is_idle (quest));
  g_hash_table_unref (quest->asked);
  g_hash_table_unref (quest->answered);
  g_hash_table_unref (quest->missed);
  g_free (quest);
}

static void on_verified (const Event *event, StoreOutcome outcome, void *data);
static void on_done (const Request *request, Filter *filter, void *data);
static const ErrandFuncs errand_funcs = { on_verified, on_done };

static void
on_verified (const Event *event, StoreOutcome outcome, void *data)
{
  Quest *quest = ((Leg *) data)->quest;
  quest->events += outcome == STORE_ADDED;
  if (outcome == STORE_ADDED || outcome == STORE_DUPLICATE)
    quest->funcs->found (event, quest->data);
}

static bool
turn_page (Leg *leg, const Page *page, const Filter *filter)
{
  if (leg->pages_left == 0 || page->verified.count == 0 || !page_is_full (page, &page->verified))
    return false;

  g_autoptr (Filter) next = filter_copy (filter);
  next->until = MIN (page->verified.oldest, filter->until - 1);
  if (next->until < next->since)
    return false;
  leg->pages_left--;
  peer_add_errand (leg->peer, next, leg->quest->urgent, &errand_funcs, leg);
  return true;
}

static void
on_done (const Request *request, Filter *filter, void *data)
{
  Leg *leg = data;
  Quest *quest = leg->quest;
  bool answered = errand_was_answered (request);

  if (answered)
    g_hash_table_add (quest->answered, leg->peer);
  else
    g_hash_table_add (quest->missed, g_strdup (leg->peer->url));
  if (!answered || !turn_page (leg, &request->page, filter)) {
    quest->pending--;
    g_free (leg);
  }
  quest->funcs->progress (quest->data);
}

void
quest_ask (Quest *quest, const char *url, Filter *filter, unsigned pages)
{
  Peer *peer = puller_reach (quest->puller, url);
  if (peer == NULL) {
    g_hash_table_add (quest->missed, g_strdup (url));
    return;
  }

  g_autoptr (Filter) limited = filter_copy (filter);
  limited->limit = MIN (filter->limit, ENVELOPE_PAGE);
  g_autoptr (GPtrArray) parts = filter_list_new ();
  envelope_fit (limited, parts);

  for (unsigned i = 0; i < parts->len; i++) {
    Leg *leg = g_new (Leg, 1);
    *leg = (Leg){ quest, peer, pages - 1 };
    quest->pending++;
    peer_add_errand (peer, parts->pdata[i], quest->urgent, &errand_funcs, leg);
  }
  g_hash_table_add (quest->asked, peer);
}

void
quest_ask_each (Quest *quest, const GPtrArray *urls, Filter *filter, unsigned pages)
{
  for (unsigned i = 0; i < urls->len; i++)
    quest_ask (quest, urls->pdata[i], filter, pages);
}

bool
quest_is_idle (const Quest *quest)
{
  return quest->pending == 0;
}

bool
quest_has_missed (const Quest *quest, const char *url)
{
  return g_hash_table_contains (quest->missed, url);
}

void
quest_forget_missed (Quest *quest, const char *url)
{
  g_hash_table_remove (quest->missed, url);
}

QuestOutcome
quest_get_outcome (const Quest *quest)
{
  return (QuestOutcome){ quest->events, g_hash_table_size (quest->asked),
                         g_hash_table_size (quest->answered) };
}
