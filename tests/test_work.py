from concurrent.futures import ThreadPoolExecutor

import pytest

from regdesk.work import heeding, on_two_cores, overlapped, unwatched, watched


@pytest.mark.parametrize(("count", "rows"), [(5, 0), (5, 10**6), (100, 0)])
def test_shared_work_comes_back_in_order(count, rows):
    shares = []
    assert list(on_two_cores(str, range(count), shares.append, rows)) == [*map(str, range(count))]
    assert shares == [done / count for done in range(count)]


def test_overlapped_work_keeps_only_a_little_ahead():
    steps = iter(range(100))
    assert next(overlapped(str, steps)) == "0"
    assert next(steps) == 3


def test_work_that_nobody_watches_is_cancelled_only_on_the_thread_that_heeds():
    def stop():
        raise KeyboardInterrupt

    with heeding(stop), ThreadPoolExecutor(1) as other:
        assert other.submit(list, watched("ab", unwatched)).result() == ["a", "b"]
        with pytest.raises(KeyboardInterrupt):
            list(watched("ab", unwatched))
    assert list(watched("ab", unwatched)) == ["a", "b"]
