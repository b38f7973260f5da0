import threading

from cutline.evaluation import Evaluation
from tests.tui.driving import CATS, opened


async def test_help_computes_off_the_interfaces_thread(monkeypatch):
    threads = []
    monkeypatch.setattr(Evaluation, "pr_auc_trapezoid", property(lambda _: threads.append(threading.current_thread())))
    async with opened(**CATS) as app:
        await app.press("?")
        assert "Down one stop" in app.text
    assert threads
    assert threading.current_thread() not in threads
