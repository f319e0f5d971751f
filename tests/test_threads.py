import threading

import pytest

from cardstats.threads import DaemonPool, in_threads


def test_a_pool_keeps_its_few_threads_and_they_end_with_it():
    pool, both = DaemonPool(2), threading.Barrier(2, timeout=60)

    def in_pairs(_):
        both.wait()
        return threading.current_thread()

    threads = set(pool.map(in_pairs, range(20)))
    assert [thread.daemon for thread in threads] == [True, True]
    del pool
    for thread in threads:
        thread.join(60)
        assert not thread.is_alive()


def test_results_come_in_order_until_an_error():
    results = in_threads(lambda n: 6 // n, [3, 2, 1, 0, 6], 2)
    assert [next(results) for _ in range(3)] == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)
