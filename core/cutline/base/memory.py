"""Refusing data that cannot fit, before the kernel does."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from cutline.base.errors import CutlineError

_KIB = 1024
_MB = 1e6
_RESERVE = 100 * _MB
_ALWAYS_FITS = 1 * _MB


def require(name: str, more_bytes: float) -> None:
    """Refuse the data called `name` unless this much more memory can be had, with some to spare."""
    if more_bytes <= _ALWAYS_FITS:
        return
    needed = more_bytes + _RESERVE
    free = available()
    if needed > free:
        raise too_large(name, f": it needs {needed / _MB:,.0f} MB more, and {free / _MB:,.0f} MB is free")


def too_large(name: str, detail: str = "") -> CutlineError:
    """The error for data that does not fit, with the ways out."""
    return CutlineError(
        f"{name} does not fit in memory{detail}. Read fewer rows with --where, or let Spark or PostgreSQL "
        "do the counting: cutline URL --table NAME."
    )


def available() -> float:
    """Free bytes under the tightest of the machine's, the process's and the control groups' limits.

    Only Linux tells us these. Elsewhere the answer is infinite.
    """
    return min(
        _KIB * _number_after("MemAvailable:", "/proc/meminfo"),
        _room_in_process(limit="Max address space", usage="VmSize:"),
        _room_in_process(limit="Max data size", usage="VmData:"),
        *_room_in_control_groups(),
    )


def _room_in_process(limit: str, usage: str) -> float:
    allowed = _number_after(limit, "/proc/self/limits")
    used = _KIB * _number_after(usage, "/proc/self/status", default=0)
    return allowed - used


def _room_in_control_groups() -> Iterator[float]:
    for line in _read("/proc/self/cgroup").splitlines():
        _, controller, group = line.split(":", 2)
        # A limit on any group above ours binds us too.
        for level in (Path(group), *Path(group).parents):
            folder = f"/sys/fs/cgroup/{controller}{level}"
            if controller == "memory":  # Version 1.
                yield _room_in_group(folder, limit_file="memory.limit_in_bytes", usage="total_rss")
            elif not controller:  # Version 2.
                yield _room_in_group(folder, limit_file="memory.max", usage="anon")


def _room_in_group(folder: str, limit_file: str, usage: str) -> float:
    allowed = _number_after("", f"{folder}/{limit_file}")
    used = _number_after(usage, f"{folder}/memory.stat", default=0)
    return allowed - used


def _number_after(key: str, path: str, default: float = math.inf) -> float:
    """The default stands for a missing file, and for a word such as "unlimited"."""
    match = re.search(rf"^{key}\s*(\d+)", _read(path), re.MULTILINE)
    return int(match[1]) if match else default


def _read(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""
