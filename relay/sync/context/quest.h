/* Errands to several relays for one purpose, which move no position. */
#pragma once

#include "relay/sync/pull/puller.h"

typedef struct Quest Quest;

typedef struct {
  void (*found) (const Event *event, void *data); /* a genuine event; it may ask for more */
  /* An errand has ended. If that was the last, the quest is idle and may be freed from here. */
  void (*progress) (void *data);
} QuestFuncs;

typedef struct {
  unsigned events;          /* that were new to the store */
  unsigned asked, answered; /* relays */
} QuestOutcome;

Quest *quest_new (Puller *puller, bool urgent, const QuestFuncs *funcs, void *data);

/* Only when idle, which it is at the latest once the Puller is freed. */
void quest_free (Quest *quest);

/* Asks @url for up to @pages pages of @filter, whose lists may be of any length. Nothing is sent if
 * that relay is out of reach. */
void quest_ask (Quest *quest, const char *url, Filter *filter, unsigned pages);
void quest_ask_each (Quest *quest, const GPtrArray *urls, Filter *filter, unsigned pages);

/* Whether @url was out of reach, or has left any errand unanswered. */
bool quest_has_missed (const Quest *quest, const char *url);
void quest_forget_missed (Quest *quest, const char *url);

bool quest_is_idle (const Quest *quest);
QuestOutcome quest_get_outcome (const Quest *quest);
