from concurrent.futures import Executor, Future

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "SSH_CONNECTION", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)


class InThisThread(Executor):
    def submit(self, work, *arguments):
        future = Future()
        future.set_result(work(*arguments))
        return future


@pytest.fixture
def no_threads(monkeypatch):
    """For simulations, whose many small samples take longer to start threads for than to measure."""
    monkeypatch.setattr("cutline.base.threads.ThreadPoolExecutor", lambda workers: InThisThread())
