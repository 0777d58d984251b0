"""One asyncio loop on a background thread, for all the servers that a test starts."""

import asyncio
import functools
import threading


@functools.cache
def _loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="test servers", daemon=True).start()
    return loop


def run(coroutine):
    """Runs a coroutine on that loop and waits for its result."""
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result(timeout=60)
