import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from functools import partial

import numpy as np
import psutil
import pytest

from trisjfsc.data import DataError
from trisjfsc.data.errors import leave_out
from trisjfsc.ui.cache import Cache
from trisjfsc.ui.memory import MB
from trisjfsc.ui.work import queue as module
from trisjfsc.ui.work.queue import NoRoomError, WorkQueue
from trisjfsc.ui.work.worker import NICENESS, Worker, report


@pytest.fixture(scope="module")
def queue():
    queue = WorkQueue(Cache(), limit=500 * MB, workers=1)
    yield queue
    queue.retire_idle_workers()


def result(queue, key, work):
    with queue.joined(key, work) as task:
        assert task.done.wait(120)
    return task.result()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_identical_requests_are_computed_once_in_another_process(queue):
    with queue.joined("same", lambda: (os.getpid(), time.time_ns())) as first:
        assert result(queue, "same", lambda: "second") == first.result()
    assert result(queue, "same", lambda: "third") == first.result()
    assert first.result()[0] != os.getpid()


def test_an_error_arrives_whole_and_printing_does_no_harm(queue):
    def refuse():
        print("noise", flush=True)
        raise DataError("No.", remedies=[leave_out("x")])

    with pytest.raises(DataError) as caught:
        result(queue, "refusal", refuse)
    assert str(caught.value).startswith("No.")
    assert caught.value.remedies == (leave_out("x"),)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux gives a thread a priority of its own")
def test_a_worker_gives_way_to_a_server_that_is_nice_itself():
    def start():
        return os.nice(7), Worker()

    with ThreadPoolExecutor(1) as thread:
        niceness, worker = thread.submit(start).result()
        with closing(worker):
            assert worker._process.nice() == min(niceness + NICENESS, 19)


def test_one_large_worker_is_kept_for_encoders_alone_until_its_room_is_needed(monkeypatch):
    monkeypatch.setattr(module, "MOST_IDLE_BYTES", 0)
    monkeypatch.setattr(module, "_ENCODER_WORK", [])
    queue, embed = WorkQueue(Cache(), limit=2000 * MB), partial(module.uses_encoder(os.getpid))
    kept = result(queue, "first", embed)
    assert result(queue, "other work", lambda: os.getpid()) != kept
    assert result(queue, "second", embed) == kept
    with queue.joined("long", partial(time.sleep, 120)):
        queue._limit = queue._idle_with_encoder[0].resident_bytes
        eventually(lambda: not psutil.pid_exists(kept))


def test_tasks_in_turn_come_in_order(queue):
    with closing(queue.in_turn((("square", n), partial(pow, n, 2)) for n in range(1, 5))) as tasks:
        assert [task.done.wait(120) and task.result() for task in tasks] == [1, 4, 9, 16]


def test_work_that_cannot_fit_is_refused_with_its_size(queue):
    with pytest.raises(NoRoomError, match=r"needs about 680 MB.*has 500 MB.*fewer rows"):
        result(queue, "large", partial(np.sum, np.zeros(40 * MB, np.uint8)))


def test_visitors_see_their_place_and_abandoned_work_is_ended(queue, monkeypatch):
    def endless():
        report(os.getpid())
        time.sleep(1000)

    monkeypatch.setattr(module, "MOST_WAITING", 3)
    with queue.joined("endless", endless) as running:
        eventually(lambda: running.progress)
        with queue.joined("left", endless) as left, queue.joined("next", os.getpid) as last:
            assert [queue.place(task) for task in (running, left, last)] == [0, 1, 2]
            with pytest.raises(NoRoomError, match="queue is full"):
                result(queue, "one more", os.getpid)
    assert result(queue, "next", os.getpid) != running.progress
    assert not psutil.pid_exists(running.progress)
    assert left.progress is None


def test_work_that_outgrows_the_limit_is_ended(queue):
    with pytest.raises(NoRoomError, match="outgrew the 500 MB"):
        result(queue, "swelling", lambda: (np.ones(500 * MB, np.uint8), time.sleep(1000)))


def test_a_visitor_who_waits_for_their_own_work_is_not_waiting_for_others(queue):
    def waits(name):
        module.visitor.set(name)
        with queue.joined(f"next of {name}", os.getpid) as task:
            return queue.place(task) > 0, queue.waits_for_others(task)

    def scene():
        module.visitor.set("first")
        with queue.joined("long", partial(time.sleep, 1000)):
            return waits("first"), waits("second")

    assert copy_context().run(scene) == ((True, False), (True, True))
