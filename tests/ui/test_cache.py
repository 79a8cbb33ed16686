import gc
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

from trisjfsc.ui import memory
from trisjfsc.ui.cache import Cache
from trisjfsc.ui.memory import MB, size_in_bytes


def megabyte():
    return np.zeros(MB, np.uint8)


@pytest.mark.parametrize("dtype", [object, "str"])
def test_text_weighs_its_length(dtype):
    frame = pd.DataFrame({"text": [f"{row:01000}" for row in range(1000)]}, dtype=dtype)
    assert size_in_bytes(frame) == pytest.approx(1e6, rel=0.1)
    assert size_in_bytes(frame.to_numpy(object)) == pytest.approx(1e6, rel=0.1)


def test_a_view_weighs_its_base_and_a_closure_what_it_holds():
    array = megabyte()
    assert size_in_bytes(array[:1]) == pytest.approx(MB, rel=0.01)
    assert size_in_bytes(lambda: (array, array.T)) == pytest.approx(MB, rel=0.01)


def test_a_shared_array_counts_once_and_until_its_last_holder_goes():
    cache, array = Cache(), megabyte()
    cache.put("a", [array])
    cache.put("b", {"view": array[::2]})
    assert cache.cached_bytes == pytest.approx(MB, rel=0.01)
    cache.put("a", "small")
    assert cache.cached_bytes == pytest.approx(MB, rel=0.01)
    cache.clear()
    assert cache.cached_bytes == 0


def test_uploads_and_running_work_take_room_from_the_results_used_longest_ago():
    class Upload:
        files = None

    cache, upload = Cache(limit=4.5 * MB), Upload()
    for key in "abcd":
        cache.put(key, megabyte())
    cache.get("a")
    upload.files = bytes(MB)
    cache.count_upload(upload)
    cache.settle(working_bytes=MB)
    assert [key for key in "abcd" if cache.get(key) is not None] == ["a", "d"]
    del upload
    gc.collect()
    assert cache.upload_bytes == 0


def test_a_result_that_grows_is_weighed_again():
    cache = Cache()
    cache.get_or_compute("problem", SimpleNamespace, grows=True).graph = megabyte()
    cache.settle(0)
    assert cache.cached_bytes > MB


def test_visitors_who_ask_at_once_wait_for_one_computation():
    cache, calls = Cache(), []

    def compute():
        calls.append(threading.get_ident())
        time.sleep(0.05)
        return 7

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: cache.get_or_compute("key", compute), range(4))) == [7] * 4
    assert len(calls) == 1


def test_a_limit_that_is_no_number_of_megabytes_is_named(monkeypatch):
    monkeypatch.setenv("TRISJFSC_MEMORY_MB", "1500")
    assert memory._limit() == 1500 * MB
    monkeypatch.setenv("TRISJFSC_MEMORY_MB", "2GB")
    with pytest.raises(SystemExit, match="whole number of megabytes"):
        memory._limit()


def test_the_limit_may_be_one_of_streamlits_secrets(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text("TRISJFSC_MEMORY_MB = 700")
    program = "from trisjfsc.ui import memory; print(memory.LIMIT // memory.MB)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert int(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)) == 700


@pytest.mark.parametrize(("content", "size"), [(f"{800 * MB}\n", 800 * MB), ("max\n", psutil.virtual_memory().total)])
def test_the_default_limit_is_half_of_a_containers_memory(monkeypatch, tmp_path, content, size):
    (tmp_path / "memory.max").write_text(content)
    monkeypatch.delenv("TRISJFSC_MEMORY_MB", raising=False)
    monkeypatch.setattr(memory, "CONTAINER_LIMITS", [tmp_path / "memory.max", tmp_path / "absent"])
    assert memory._limit() == size // 2
