"""The app through a real OpenSSH server on loopback: bare, in tmux and in screen, and over a poor link."""

import asyncio
import getpass
import os
import re
import shlex
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.data import naive_counts, predictions, saved
from tests.terminal import CUTLINE, READY, RIGHT, Terminal

pytestmark = pytest.mark.servers

DELAY, BYTES_A_SECOND = 0.075, 32_000  # Each way: 150 ms there and back, at 256 kbit/s.
Y, P = predictions(20_000, digits=6)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssh")
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM yes\n"
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    with subprocess.Popen(["/usr/sbin/sshd", "-D", "-e", "-f", folder / "config"], stderr=subprocess.PIPE) as sshd:
        assert b"listening" in sshd.stderr.readline()
        yield folder, port
        sshd.terminate()


@pytest.fixture(scope="module")
def poor_link(server):
    async def carry(reader, writer):
        loop, free = asyncio.get_running_loop(), 0
        with suppress(OSError):
            while data := await reader.read(1400):
                free = max(free, loop.time()) + len(data) / BYTES_A_SECOND
                loop.call_at(free + DELAY, writer.write, data)
        loop.call_at(max(free, loop.time()) + 2 * DELAY, writer.close)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server[1])
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    loop = asyncio.new_event_loop()
    listener = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield server[0], listener.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(listener.close)
    loop.call_soon_threadsafe(loop.stop)


def over_ssh(link, wrapper=""):
    folder, port = link
    app = shlex.join([*CUTLINE, saved("p.csv", {"label": Y, "score": P})])
    remote = f"cd {shlex.quote(os.getcwd())}; echo $$ > pid; export LC_ALL=C.UTF-8; exec {wrapper} {app}"
    options = [
        "-F",
        "none",
        "-o",
        "StrictHostKeyChecking=no",
        "-o",
        f"UserKnownHostsFile={folder}/known",
        "-o",
        "IdentityAgent=none",
    ]
    return Terminal(
        ["ssh", "-qt", *options, "-i", folder / "user", "-p", str(port), f"{getpass.getuser()}@127.0.0.1", remote],
        (120, 40),
    )


@pytest.mark.parametrize("link", ["server", "poor_link"])
@pytest.mark.parametrize("wrapper", ["", "tmux -u -f /dev/null -S socket new-session", "screen -U -c /dev/null"])
def test_a_held_key_leaves_no_backlog_and_the_right_counts(link, wrapper, request):
    with over_ssh(request.getfixturevalue(link), wrapper) as terminal:
        terminal.wait_for(READY)
        terminal.read(2, 1)
        for _ in range(60):
            terminal.send(RIGHT)
            terminal.read(0, 0)
            time.sleep(1 / 30)
        # Bytes, and not seconds, so that a busy machine does not fail this. The link carries them in half a second.
        assert len(terminal.read(2, 1)[0]) < BYTES_A_SECOND / 2
        threshold = float(re.search(r"score ≥ (\S+)", terminal.text)[1])
        assert threshold > 0.6
        assert f"TP {naive_counts(Y, P, threshold)[0]:,.0f}" in terminal.text
        terminal.send("q")
        assert terminal.finish()[0] == 0


def test_a_dropped_connection_leaves_no_process(server):
    with over_ssh(server) as terminal:
        terminal.wait_for(READY)
    status = Path(f"/proc/{int(Path('pid').read_text())}/status")
    for _ in range(200):
        try:
            if "zombie" in status.read_text():
                return
        except OSError:
            return
        time.sleep(0.05)
    pytest.fail("cutline is still running")
