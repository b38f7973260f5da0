"""A program in a real pseudo-terminal, and the screen that it has drawn."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

CUTLINE = [sys.executable, "-m", "cutline_tui"]
LEFT, RIGHT = "\x1b[D", "\x1b[C"
LEAVE_SCREEN = b"\x1b[?1049l"
READY = r"AUC [01—][\s\S]*help"


class Terminal:
    def __init__(self, command, size=(80, 24), **environment):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.written = b""
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes = termios.tcgetattr(self.fd)
        usual = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            executable="bash" if isinstance(command, str) else None,
            env={**os.environ, **usual, **environment},
            preexec_fn=lambda: os.login_tty(child),
            pass_fds=[child],
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self.fd, keys.encode())

    def read(self, first=1.0, quiet=0.05, limit=10):
        """Read until the output goes quiet. Returns the bytes, and when the last of them came."""
        data, began = b"", time.perf_counter()
        last = began
        while last - began < limit and select.select([self.fd], [], [], quiet if data else first)[0]:
            try:
                piece = os.read(self.fd, 1 << 16)
            except OSError:
                break
            if not piece:
                break
            data, last = data + piece, time.perf_counter()
        self.written += data
        self._stream.feed(data)
        return data, last

    def wait_for(self, pattern, limit=60):
        """Returns the time at which the screen came to match."""
        last = began = time.perf_counter()
        while not re.search(pattern, self.text):
            data, last = self.read(0.2, 0.003, 0.05)
            ended = not data and self.process.poll() is not None
            assert not ended and time.perf_counter() - began < limit, f"never saw {pattern!r} in:\n{self.text}"
        return last

    def finish(self):
        """The exit status, and what was printed after the app left the screen."""
        began = time.perf_counter()
        while self.read(0.1)[0] or self.process.poll() is None:
            assert time.perf_counter() - began < 30, f"still running:\n{self.text}"
        after = self.written.rpartition(LEAVE_SCREEN)[2].decode()
        return self.process.returncode, re.sub(r"\x1b\[[<>?\d;]*[a-zA-Z]|\x1b\]22;\w*\x07|\r", "", after)
