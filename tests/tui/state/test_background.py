import threading

import pytest

from cutline.base.errors import CutlineError
from cutline_tui.state.background import Background
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

PATIENT = 20
VIEW = View(decision=None, anchors=())


def serve(background, *needs):
    return background.serve(VIEW, lambda _: needs).results


def test_a_need_can_follow_from_anothers_result():
    first = Need("first", 1, lambda _: 20, PATIENT)

    def needs(view):
        yield first
        if found := view.results.of(first):
            yield Need("second", found, lambda _: found + 1, PATIENT)

    assert Background(pytest.fail).serve(VIEW, needs).results.outcomes["second"].value == 21


def test_a_busy_slot_skips_to_the_latest_need():
    release, done = threading.Event(), threading.Event()
    background = Background(done.set)
    slow = Need("slot", 1, lambda _: release.wait(PATIENT))
    skipped = Need("slot", 2, pytest.fail)
    latest = Need("slot", 3, lambda _: "latest", PATIENT)

    serve(background, slow)
    assert serve(background, skipped).excuse(skipped) == "Working…"
    release.set()
    assert done.wait(PATIENT)
    results = serve(background, latest)
    assert (results.of(slow), results.of(latest), background.busy) == (None, "latest", False)


def test_a_failure_is_shown_and_tried_again_only_if_perishable():
    attempts = []

    def fail(_):
        attempts.append(1)
        raise CutlineError("The file has changed.")

    background = Background(pytest.fail)
    needs = Need("kept", 1, fail, PATIENT), Need("perishable", 1, fail, PATIENT, perishable=True)
    serve(background, *needs)
    assert serve(background, *needs).excuse(needs[0]) == "The file has changed."
    assert len(attempts) == 2
    background.forget_perishable()
    serve(background, *needs)
    assert len(attempts) == 3
