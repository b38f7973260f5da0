"""Timing calls, commands and the app."""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

from tests.data import predictions
from tests.terminal import CUTLINE, LEAVE_SCREEN, LEFT, RIGHT, Terminal

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline_app.py"))]
FLOOR = [sys.executable, str(Path(__file__).with_name("floor_app.py"))]
FULL_SCREEN = r"AUC\D{0,12}[01]\.\d[\s\S]*[\u2801-\u28ff]"
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_METER = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024)
sys.exit(status != 0)
"""


def table_of(rows, rate=0.1, seed=0):
    truth, scores = predictions(rows, seed, rate, digits=17)
    return pl.DataFrame({"label": truth.astype(np.int8), "score": scores})


def best(work, runs=3):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(runs))


def report(*arguments, runs=2):
    """Seconds and peak bytes of a whole `cutline report`."""
    command = [sys.executable, "-c", _METER, *CUTLINE, "report", *arguments, "--format", "json"]
    return min(tuple(map(float, subprocess.check_output(command).split())) for _ in range(runs))


def launch(command, runs=3):
    def once():
        with Terminal(command, (120, 40)) as terminal:
            return terminal.wait_for(FULL_SCREEN, limit=200) - terminal.started

    return statistics.median(once() for _ in range(runs))


def key_times(terminal, keys):
    """Milliseconds from each arrow key to the last byte of its redraw, and the bytes."""
    times, sizes = [], []
    for index in range(keys):
        sent = time.perf_counter()
        terminal.send(RIGHT if index // 10 % 2 else LEFT)
        data, last = terminal.read(10, 0.08)
        times.append(1000 * (last - sent))
        sizes.append(len(data))
    return times, sizes


def session(command, keys=100, burst=True):
    with Terminal(command, (120, 40)) as terminal:
        found = {"launch": terminal.wait_for(FULL_SCREEN, limit=200) - terminal.started}
        terminal.read(1.5, 1.5)
        times, sizes = key_times(terminal, keys)
        found |= {"p50": np.median(times), "p99": np.quantile(times, 0.99), "bytes": np.median(sizes)}
        found["idle"] = len(terminal.read(1)[0])
        found["peak"] = (
            int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{terminal.process.pid}/status").read_text())[1]) / 1024
        )
        if burst:
            sent = last = time.perf_counter()
            terminal.send((LEFT + RIGHT) * 100 + "q")
            while LEAVE_SCREEN not in terminal.written:
                last = terminal.read(5, 0.5, 60)[1]
            found["burst"] = last - sent
    return found


def header(*names):
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def against(work, ours, theirs, peer, target, unit="s"):
    verdict = "" if theirs / ours >= target else " MISSED"
    row(work, f"{ours:.3g} {unit}", f"{peer} {theirs:.3g} {unit}", f"{theirs / ours:.1f}×", f"{target}×{verdict}")
