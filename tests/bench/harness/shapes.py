"""The requests that are timed: for each shape, a way to make a random one."""

import string
from collections import Counter
from collections.abc import Callable
from itertools import count, cycle
from random import Random
from typing import Any

from .corpus import Corpus
from .programs import Message

Shapes = dict[str, Callable[[], Message]]

PAGE = 50
RARE_SEARCHES = ("rare word", "absent word")
COMMON_SEARCHES = ("common word", "two common words", "two uncommon words", "rare and common word")


def request(verb: str = "REQ", /, **conditions: Any) -> Message:
    return [verb, "b", {f"#{name}" if len(name) == 1 else name: value
                        for name, value in conditions.items()}]


def command(name: str, /, **arguments: Any) -> Message:
    return ["ROOST", "b", name, arguments]


def some(dice: Random, items: list[str], number: int) -> list[str]:
    return dice.sample(items, min(number, len(items)))


def queries(corpus: Corpus, dice: Random) -> Shapes:
    follows = corpus.follows
    ids = [event["id"] for event in corpus.sample]
    times = sorted(event["created_at"] for event in corpus.sample)[len(ids) // 10:]
    people = list(dict.fromkeys(event["pubkey"] for event in corpus.sample))
    threads, mentioned, hashtags = map(corpus.tag_values, "ept")
    busiest, replies = Counter(threads).most_common(1)[0]

    def feed(limit: int) -> Message:
        return request(authors=follows, kinds=[1, 6], until=dice.choice(times), limit=limit)

    shapes: Shapes = {
        "feed, 50 events": lambda: feed(PAGE),
        "feed, 500 events": lambda: feed(500),
        "100 quiet authors": lambda: request(authors=some(dice, follows[-200:], 100), kinds=[1],
                                             limit=PAGE),
        "one author": lambda: request(authors=[dice.choice(follows)], kinds=[1], limit=PAGE),
        "100 profiles": lambda: request(authors=some(dice, people, 100), kinds=[0], limit=100),
        "50 ids": lambda: request(ids=some(dice, ids, 50), limit=PAGE),
        "thread by #e": lambda: request(e=[dice.choice(threads)], limit=500),
        "mentions by #p": lambda: request(p=[dice.choice(mentioned)], kinds=[1], limit=PAGE),
        "hashtag": lambda: request(t=[dice.choice(hashtags)], limit=PAGE),
        "newest of a kind": lambda: request(kinds=[dice.choice([1, 7, 30023])],
                                            until=dice.choice(times), limit=PAGE),
    }
    if replies * 100 >= len(ids):
        shapes["a huge thread"] = lambda: request(e=[busiest], kinds=[1], limit=500)
    return shapes


def counts(corpus: Corpus, dice: Random) -> Shapes:
    threads, hashtags = map(corpus.tag_values, "et")
    return {
        "reactions to a note": lambda: request("COUNT", e=[dice.choice(threads)], kinds=[7]),
        "followers": lambda: request("COUNT", p=[dice.choice(corpus.follows)], kinds=[3]),
        "an author's notes": lambda: request("COUNT", authors=[dice.choice(corpus.follows)],
                                             kinds=[1]),
        "hashtag": lambda: request("COUNT", t=[dice.choice(hashtags)]),
        "all reposts": lambda: request("COUNT", kinds=[6]),
    }


def searches(corpus: Corpus, dice: Random) -> Shapes:
    rare_words = [word for word in corpus.words[50_000:] if len(word) >= 6]
    common_words = [word for word in corpus.words[:100] if len(word) >= 3]
    vocabulary = " ".join(corpus.words)

    def common() -> str:
        return dice.choice(common_words)

    def uncommon() -> str:
        return dice.choice(corpus.words[200:5000])

    def absent() -> str:
        """Made of the language's own syllables, which a filter finds harder than noise."""
        while (word := uncommon()[:3] + uncommon()[-dice.randint(3, 5):]) in vocabulary \
                or len(word) < 6:
            pass
        return word

    def letters(number: int) -> str:
        return "".join(dice.choices(string.ascii_lowercase, k=number))

    words: dict[str, Callable[[], str]] = {
        "rare word": lambda: dice.choice(rare_words),
        "absent word": absent,
        "common word": common,
        "two common words": lambda: f"{common()} {common()}",
        "two uncommon words": lambda: f"{uncommon()} {uncommon()}",
        "rare and common word": lambda: f"{common()} {dice.choice(rare_words)}",
        "phrase": lambda: f'"{common()} {common()} {common()}"',
        "exclusions": lambda: f"{uncommon()} -{common()} -{common()}",
        "three letters": lambda: letters(3),
        "two pairs of letters": lambda: f"{letters(2)} {letters(2)}",
        "one CJK character": lambda: dice.choice(dice.choice(corpus.cjk_words)),
        "CJK word": lambda: dice.choice(corpus.cjk_words[200:]),
        "word from one author": lambda: f"{uncommon()} from:{dice.choice(corpus.follows)}",
    }
    return {name: lambda make=make: request(search=make(), limit=PAGE)
            for name, make in words.items()}


def views(corpus: Corpus, dice: Random) -> Shapes:
    notes = [event["id"] for event in corpus.sample]
    return {
        "feed": lambda: command("feed"),
        "mentions": lambda: command("mentions"),
        "thread": lambda: command("thread", id=dice.choice(notes)),
        "profile": lambda: command("profile", key=dice.choice(corpus.follows)),
        "search": lambda: command("search", words=dice.choice(corpus.words[200:5000])),
        "people": lambda: command("people", words=dice.choice(corpus.words[1000:])[:4]),
    }


def key_values(corpus: Corpus, dice: Random) -> Shapes:
    """A `get` reads what the `set` of the same number wrote, however few of each are sent."""
    written, read, counters = map(str, count()), map(str, count()), cycle(["one", "two"])
    return {
        "set": lambda: command("kv", op="set", namespace="bench.text", key=next(written),
                               value=dice.choice(corpus.words)),
        "incr": lambda: command("kv", op="incr", namespace="bench.incr", key=next(counters)),
        "get": lambda: command("kv", op="get", namespace="bench.text", key=next(read)),
    }
