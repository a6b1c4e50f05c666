import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from logreg.data.cache import SharedCache
from logreg.progress import report_progress, watched


def test_ten_callers_share_one_computation_and_hear_its_progress():
    cache, computed, heard = SharedCache(4), [], set()
    everyone_heard = threading.Event()

    def compute():
        computed.append(1)
        report_progress("Training", 0.5)
        assert everyone_heard.wait(30)
        return object()

    def call(caller):
        def hear(progress):
            if progress.fraction == 0.5:
                heard.add(caller)
            if len(heard) == 10:
                everyone_heard.set()

        with watched(hear):
            return cache.get("key", compute)

    with ThreadPoolExecutor(10) as pool:
        values = set(pool.map(call, range(10)))
    assert len(values) == len(computed) == 1


def test_a_waiter_takes_over_from_a_caller_who_cancels():
    cache, begun, waiting = SharedCache(4), threading.Event(), threading.Event()

    def cancelled():
        begun.set()
        assert waiting.wait(30)
        raise CancelledError

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(cache.get, "key", cancelled)
        assert begun.wait(30)
        with watched(lambda _: waiting.set()):
            assert cache.get("key", lambda: "mine") == "mine"
    with pytest.raises(CancelledError):
        first.result()
    assert cache.get("key", pytest.fail) == "mine"
