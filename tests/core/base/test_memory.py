import math

import pytest

from cutline import CutlineError
from cutline.base import memory

LIMITS = {
    "nothing known": ({}, math.inf),
    "machine": ({"/proc/meminfo": "MemTotal: 9 kB\nMemAvailable: 2 kB\n"}, 2048),
    "process": (
        {
            "/proc/self/limits": "Max data size  unlimited\nMax address space  5000  9000\n",
            "/proc/self/status": "VmSize: 1 kB\n",
        },
        3976,
    ),
    "group, version 1": (
        {
            "/proc/self/cgroup": "3:cpu:/job\n4:memory:/job\n",
            "/sys/fs/cgroup/memory/job/memory.limit_in_bytes": "900\n",
            "/sys/fs/cgroup/memory/job/memory.stat": "rss 5\ntotal_rss 200\n",
        },
        700,
    ),
    "group above ours, version 2": (
        {
            "/proc/self/cgroup": "0::/user/job\n",
            "/sys/fs/cgroup//user/job/memory.max": "max\n",
            "/sys/fs/cgroup//user/memory.max": "900\n",
            "/sys/fs/cgroup//user/memory.stat": "anon 300\n",
        },
        600,
    ),
}


@pytest.mark.parametrize("case", LIMITS)
def test_the_room_under_each_kind_of_limit(case, monkeypatch):
    files, room = LIMITS[case]
    monkeypatch.setattr(memory, "_read", lambda path: files.get(path, ""))
    assert memory.available() == room


def test_a_reserve_is_kept(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 150e6)
    memory.require("p.csv", 50e6)
    with pytest.raises(CutlineError, match="needs 151 MB more, and 150 MB is free"):
        memory.require("p.csv", 51e6)
