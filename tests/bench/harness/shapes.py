"""The requests that are timed: for each shape, a way to make a random one."""

import string
from collections import Counter
from collections.abc import Callable
from itertools import count, cycle
from random import Random
from statistics import mode
from typing import Any

from .corpus import Corpus
from .programs import Message

Shapes = dict[str, Callable[[], Message]]

PAGE = 50
RARE_SEARCHES = ("rare word", "absent word")
COMMON_SEARCHES = ("common word", "two common words", "two uncommon words", "rare and common word")
# The shapes that the targets are judged on. Any others are aimed at a special workload.
USUAL_QUERIES = ("feed, 50 events", "feed, 500 events", "100 quiet authors", "one author",
                 "100 profiles", "50 ids", "thread by #e", "mentions by #p", "hashtag",
                 "newest of a kind")
# Each request of these may read every text, or all of a huge thread.
SLOW_SHAPES = ("letters, one absent", "phrase of letters", "word and its exclusion",
               "thread, a huge one", "note, a huge thread's root")


def request(verb: str = "REQ", /, **conditions: Any) -> Message:
    return [verb, "b", {f"#{name}" if len(name) == 1 else name: value
                        for name, value in conditions.items()}]


def command(name: str, /, **arguments: Any) -> Message:
    return ["ROOST", "b", name, arguments]


def some(dice: Random, items: list[str], number: int) -> list[str]:
    return dice.sample(items, min(number, len(items)))


def busiest_thread(corpus: Corpus) -> str:
    return mode(corpus.tag_values("e"))


def busiest_second(corpus: Corpus) -> int:
    return mode(event["created_at"] for event in corpus.sample)


def queries(corpus: Corpus, dice: Random) -> Shapes:
    follows = corpus.follows
    ids = [event["id"] for event in corpus.sample]
    times = sorted(event["created_at"] for event in corpus.sample)[len(ids) // 10:]
    people = list(dict.fromkeys(event["pubkey"] for event in corpus.sample))
    threads, mentioned, hashtags = map(corpus.tag_values, "ept")
    root, second = busiest_thread(corpus), busiest_second(corpus)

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
    if corpus.extremes.huge_thread:
        shapes["a huge thread"] = lambda: request(e=[root], kinds=[1], limit=500)
    if corpus.extremes.huge_author:
        shapes["a huge author"] = lambda: request(authors=follows[:1], kinds=[1],
                                                  until=dice.choice(times), limit=PAGE)
        shapes["a huge author's articles"] = lambda: request(authors=follows[:1], kinds=[30023],
                                                             limit=PAGE)
    if corpus.extremes.same_second:
        shapes["a crowded second"] = lambda: request(since=second, until=second, limit=PAGE)
        shapes["feed in a crowded second"] = lambda: request(authors=follows, kinds=[1, 6],
                                                             until=second, limit=PAGE)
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
    common_letters = [letter for letter, _ in Counter("".join(corpus.words[:100])).most_common(8)]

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

    def spaced_letters(number: int) -> str:
        return " ".join(dice.sample(common_letters, number))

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
        # No filter of byte sequences can rule a text out for these.
        "letters, one absent": lambda: f"{spaced_letters(3)} ^",
        "phrase of letters": lambda: f'"{spaced_letters(dice.randint(2, 4))}"',
        "word and its exclusion": lambda: "{0} -{0}".format(dice.choice(common_words[:5])),
    }
    return {name: lambda make=make: request(search=make(), limit=PAGE)
            for name, make in words.items()}


def views(corpus: Corpus, dice: Random) -> Shapes:
    """The sample must be of notes that are in the store. No workload has follow sets."""
    notes = [event["id"] for event in corpus.sample]
    times = [event["created_at"] for event in corpus.sample]
    hashtags = corpus.tag_values("t")
    root, second = busiest_thread(corpus), busiest_second(corpus)

    def within(time: int) -> str:
        return f"{time}:{dice.randbytes(32).hex()}"

    shapes: Shapes = {
        "feed": lambda: command("feed"),
        "mentions": lambda: command("mentions"),
        "thread": lambda: command("thread", id=dice.choice(notes)),
        "profile": lambda: command("profile", key=dice.choice(corpus.follows)),
        "search": lambda: command("search", words=dice.choice(corpus.words[200:5000])),
        "people": lambda: command("people", words=dice.choice(corpus.words[1000:])[:4]),
        "feed, a later page": lambda: command("feed", after=within(dice.choice(times))),
        "notes": lambda: command("notes", key=dice.choice(corpus.follows)),
        "hashtag": lambda: command("hashtag", hashtag=dice.choice(hashtags)),
        "bookmarks": lambda: command("bookmarks"),
        "note": lambda: command("note", id=dice.choice(notes)),
    }
    if corpus.extremes.huge_thread:
        shapes["thread, a huge one"] = lambda: command("thread", id=root)
        shapes["note, a huge thread's root"] = lambda: command("note", id=root)
    if corpus.extremes.huge_author:
        shapes["notes, a huge author"] = lambda: command("notes", key=corpus.follows[0],
                                                         after=within(dice.choice(times)))
    if corpus.extremes.same_second:
        shapes["feed in a crowded second"] = lambda: command("feed", after=within(second))
    return shapes


def key_values(corpus: Corpus, dice: Random) -> Shapes:
    """A `get` reads what the `set` of the same number wrote, however few of each are sent."""
    written, read, counters = map(str, count()), map(str, count()), cycle(["one", "two"])
    return {
        "set": lambda: command("kv", op="set", namespace="bench.text", key=next(written),
                               value=dice.choice(corpus.words)),
        "incr": lambda: command("kv", op="incr", namespace="bench.incr", key=next(counters)),
        "get": lambda: command("kv", op="get", namespace="bench.text", key=next(read)),
    }
