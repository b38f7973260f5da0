"""Refusing data that cannot fit, before the kernel does."""

import math
import re
from contextlib import suppress
from pathlib import Path

from cutline.base.errors import CutlineError

_RESERVE = 100e6


def available() -> float:
    """Free bytes under the tightest of the machine's, the control group's and the process's limits, on Linux."""
    room = [_field("/proc/meminfo", "MemAvailable:") * 1024]
    for limit, used in (("Max address space", "VmSize:"), ("Max data size", "VmData:")):
        room.append(_field("/proc/self/limits", limit) - 1024 * _field("/proc/self/status", used, 0))
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller not in ("", "memory"):
                continue
            limit, used = ("memory.limit_in_bytes", "total_rss") if controller else ("memory.max", "anon")
            for level in (Path(group), *Path(group).parents):
                folder = f"/sys/fs/cgroup/{controller}{level}"
                room.append(_field(f"{folder}/{limit}", "") - _field(f"{folder}/memory.stat", used, 0))
    return min(room)


def _field(path: str, key: str, default: float = math.inf) -> float:
    try:
        match = re.search(rf"^{key}\s*(\d+)", Path(path).read_text(), re.MULTILINE)
    except OSError:
        return default
    return int(match[1]) if match else default


def too_large(name: str, detail: str = "") -> CutlineError:
    return CutlineError(
        f"{name} does not fit in memory{detail}. Read fewer rows with --where, or let Spark or PostgreSQL "
        "do the counting: cutline URL --table NAME."
    )


def require(name: str, more_bytes: float) -> None:
    if more_bytes > 1e6 and more_bytes + _RESERVE > (free := available()):
        raise too_large(
            name, f": it needs {(more_bytes + _RESERVE) / 1e6:,.0f} MB more, and {free / 1e6:,.0f} MB is free"
        )
