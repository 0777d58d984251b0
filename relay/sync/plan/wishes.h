/* All that decides what is pulled and from where: the settings, and what the account and its
 * follows have published. Every URL in here is in normal form. */
#pragma once

#include "relay/sync/plan/scope.h"

/* The lists hold strings, and are never NULL. */
typedef struct {
  Pubkey key;
  bool has_relay_list;
  EventId relay_list_id;
  GPtrArray *write, *read; /* NIP-65 */
  GPtrArray *hints;        /* where the account's follow list says that they post */
} Person;

typedef struct {
  GPtrArray *people;     /* Person: the follows and the account, in order of their keys */
  const Person *account; /* one of those, or NULL */
  GPtrArray *mirrors;    /* Filter, within the envelope */

  GPtrArray *configured; /* asked for everything */
  GPtrArray *lookup;     /* asked for profiles and lists */
  GPtrArray *fallback;   /* asked for those who have no working relay of their own */
  GPtrArray *blocked;    /* by the account (NIP-51); it does not outweigh `configured` */

  Reach reach;
} Wishes;

/* @relay_list is the person's kind 10002, or NULL. Long lists are cut, and bad URLs skipped. */
Person *person_new (const Pubkey *key, const Event *relay_list);

/* The same, but sharing the relays of @before if the list is unchanged: reading URLs is slow. */
Person *person_renew (const Person *before, const Event *relay_list);

void person_free (Person *person);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Person, person_free)

/* Nobody to follow, no relay, and no bound on history. */
Wishes *wishes_new (void);
void wishes_free (Wishes *wishes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Wishes, wishes_free)

/* Its limit is ignored. */
void wishes_add_mirror (Wishes *wishes, const Filter *filter);

/* Read the account's kind 3, once the people are in, and its kind 10006. */
void wishes_read_hints (Wishes *wishes, const Event *follow_list);
void wishes_read_blocked (Wishes *wishes, const Event *blocked_list);

/* NULL unless @key is followed or the account. */
Person *wishes_find_person (const Wishes *wishes, const Pubkey *key);

/* An empty list of URLs. Adding normalises @url, and skips it if it is bad or there already. */
GPtrArray *url_list_new (void);
void url_list_add (GPtrArray *list, Text url);
bool url_list_contains (const GPtrArray *list, const char *url);
