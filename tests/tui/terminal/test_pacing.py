import asyncio

import pytest

from cutline_tui.terminal import pacing


async def test_many_requests_make_one_paint():
    paints = asyncio.Queue()
    pacer = pacing.Pacer(lambda: paints.put_nowait(pacer.begin_frame()))
    for delay in (60, 0, 0, 60):
        pacer.request(delay)
    await asyncio.wait_for(paints.get(), 20)
    assert paints.empty()
    assert not pacer.pending


@pytest.mark.parametrize(("remote", "wait"), [(True, 1.9), (False, 0)])
def test_only_a_remote_terminal_waits_for_its_bytes_to_be_carried(remote, wait, monkeypatch):
    if remote:
        monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22")
    monkeypatch.setattr(pacing.time, "monotonic", lambda: 0)
    pacer = pacing.Pacer(lambda: None)
    pacer.count_bytes(24_000)
    pacer.count_bytes(24_000)
    assert pacer.earliest() == pytest.approx(wait)
