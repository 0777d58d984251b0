#include "relay/sync/context/responses.h"

#include "relay/sync/context/sources.h"
#include "store/event/kinds.h"

enum {
  RELAYS_PER_NOTE = 2,
  MAX_PAGES = 10,
};

/* The notes that can share filters. */
typedef struct {
  char *url;
  int64_t since;
  bool deletions_only;
  GArray *ids;
} Pile;

struct Responses {
  Puller *puller;
  Quest *quest;
  GArray *piles;
};

static void
pile_clear (void *data)
{
  Pile *pile = data;
  g_free (pile->url);
  g_array_unref (pile->ids);
}

Responses *
responses_new (Puller *puller, const QuestFuncs *funcs, void *data)
{
  Responses *responses = g_new (Responses, 1);
  *responses = (Responses){ puller, quest_new (puller, false, funcs, data),
                            g_array_new (false, false, sizeof (Pile)) };
  g_array_set_clear_func (responses->piles, pile_clear);
  return responses;
}

void
responses_free (Responses *responses)
{
  quest_free (responses->quest);
  g_array_unref (responses->piles);
  g_free (responses);
}

static GArray *
find_pile (GArray *piles, const char *url, int64_t since, bool deletions_only)
{
  for (unsigned i = 0; i < piles->len; i++) {
    const Pile *pile = &g_array_index (piles, Pile, i);
    if (pile->since == since && pile->deletions_only == deletions_only &&
        g_str_equal (pile->url, url))
      return pile->ids;
  }
  Pile pile = { g_strdup (url), since, deletions_only,
                g_array_new (false, false, sizeof (EventId)) };
  g_array_append_val (piles, pile);
  return pile.ids;
}

void
responses_add (Responses *responses, const Event *note, int64_t since)
{
  const Puller *puller = responses->puller;
  bool stranger = wishes_find_person (puller_get_wishes (puller), &note->pubkey) == NULL;

  g_autoptr (GPtrArray) sources = url_list_new ();
  sources_add_some (sources, puller, puller_get_wishes (puller)->configured, RELAYS_PER_NOTE);
  sources_add_inbox (sources, puller, &note->pubkey, RELAYS_PER_NOTE);
  if (sources->len == 0)
    sources_add_some (sources, puller, puller_get_wishes (puller)->fallback, RELAYS_PER_NOTE);

  for (unsigned i = 0; i < sources->len; i++) {
    const char *url = sources->pdata[i];
    int64_t start = quest_has_missed (responses->quest, url) ? 0 : since;
    g_array_append_val (find_pile (responses->piles, url, start, stranger), note->id);
  }
}

void
responses_send (Responses *responses)
{
  for (unsigned i = 0; i < responses->piles->len; i++)
    quest_forget_missed (responses->quest, g_array_index (responses->piles, Pile, i).url);

  for (unsigned i = 0; i < responses->piles->len; i++) {
    const Pile *pile = &g_array_index (responses->piles, Pile, i);
    g_autoptr (GPtrArray) filters = filter_list_new ();
    sources_make_response_filters ((const EventId *) pile->ids->data, pile->ids->len, filters);
    if (pile->deletions_only) {
      g_ptr_array_set_size (filters, 1);
      filter_set_kinds (filters->pdata[0], &(uint16_t){ KIND_DELETION }, 1);
    }
    for (unsigned j = 0; j < filters->len; j++) {
      Filter *filter = filters->pdata[j];
      filter->since = pile->since;
      quest_ask (responses->quest, pile->url, filter, MAX_PAGES);
    }
  }
  g_array_set_size (responses->piles, 0);
}

bool
responses_are_idle (const Responses *responses)
{
  return responses->piles->len == 0 && quest_is_idle (responses->quest);
}
