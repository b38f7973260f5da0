import numpy as np
import pytest

import cutline
from cutline.base.progress import Progress
from cutline.datasets import column_search
from cutline.datasets.column_search import candidates_of, search
from cutline.tables.table import Table
from tests.data import predictions, saved


def searched(columns, name="p.parquet", **options):
    model = cutline.load(saved(name, columns), label="label", score="score", **options)
    return model, search(candidates_of(model.dataset, Progress()), 0.5, Progress())


def noise(random, rows, columns):
    return {f"c{index}": random.integers(0, 2 + index % 5, rows) for index in range(columns)}


def with_a_weak_group(rows, rate=0.4, others=8, sign=1):
    """Group "c" has more false alarms or, with a sign of -1, more misses."""
    truth, scores = predictions(rows, rate=rate, digits=6)
    random = np.random.default_rng(1)
    group = random.choice(list("abcd"), rows)
    scores = np.where(group == "c", scores ** (2.5**-sign), scores)
    return {**noise(random, rows, others), "kind": group, "label": truth, "score": scores}


@pytest.mark.parametrize("sign", [1, -1])
def test_the_column_with_a_weak_group_comes_first(sign):
    _, found = searched(with_a_weak_group(2000, sign=sign))
    assert (found.columns[0], len(found.columns)) == ("kind", 9)


def test_a_base_rate_that_differs_is_not_a_weakness():
    columns = with_a_weak_group(2000)
    columns["risky"] = np.random.default_rng(2).random(2000) < 0.05 + 0.9 * columns["label"]
    assert searched(columns)[1].columns[0] == "kind"


def test_what_restates_the_label_or_the_score_is_left_out():
    columns = with_a_weak_group(2000, others=0)
    truth, scores, random = columns["label"], columns["score"], np.random.default_rng(2)
    columns |= {
        "id": np.arange(2000),
        "remark": [f"row number {row}" for row in random.permutation(2000)],
        "prompt": [f"please do task number {row % 90} now" for row in range(2000)],
        "fate": np.where(random.random(2000) < 0.2, "", np.where(truth, "x", "z")),
        "points": (-900 * scores).round(),
        "band": np.array(["low", "mid", "high"])[np.digitize(scores, [0.3, 0.7])],
        "ok": (scores >= 0.5) == truth,
        "gap": abs(scores - truth),
        "distance": abs(scores - 0.5) * 7,
        "old_prob": np.clip(scores + random.normal(0, 0.1, 2000), 0, 1),
        "same": ["a"] * 2000,
        "at": (np.datetime64("2026-01-01T00:00") + random.permutation(2000) * 9).astype(str),
    }
    assert searched(columns, "p.csv")[1].columns == ("kind", "at")


def test_kinds_within_a_class_are_searched():
    assert list(candidates_of(cutline.load(sample="guardrail").dataset, Progress()).codes) == ["kind"]


@pytest.mark.filterwarnings("error")
def test_a_group_may_weigh_nothing():
    columns = with_a_weak_group(2000, others=1)
    columns["w"] = 1.5 * (columns["kind"] != "a")
    assert searched(columns, weight="w")[1].columns == ("kind", "c0")


def test_a_table_sorted_by_its_groups_with_tied_scores():
    columns = with_a_weak_group(30_000, others=0)
    columns["score"] = columns["score"].round()
    order = columns["kind"].argsort()
    assert searched({name: values[order] for name, values in columns.items()})[1].columns == ("kind",)


def test_one_pass_keeps_a_bounded_draw_and_all_of_a_rare_class(monkeypatch):
    monkeypatch.setattr(column_search, "MOST_ROWS_OF_A_CLASS", 1000)
    columns = with_a_weak_group(20_000, rate=0.02)
    columns["score"][::7] = np.nan
    model, found = searched(columns, where="c1 > 0")
    passes, read = [], Table.read
    monkeypatch.setattr(Table, "read", lambda *given, **named: passes.append(1) or read(*given, **named))
    rows = candidates_of(model.dataset, Progress()).rows
    assert (len(passes), found.columns[0], rows.truth.sum()) == (1, "kind", model.positives)
    assert 900 < (~rows.truth).sum() < 1100


def test_groups_are_found_behind_a_thousand_numbers():
    embedding = {f"e{index}": values for index, values in enumerate(np.random.default_rng(0).normal(size=(1000, 600)))}
    _, found = searched(embedding | with_a_weak_group(600, others=0))
    assert (found.columns[0], len(found.columns), found.unread) == ("kind", 100, 901)


def noise_is_marked(seed, design, rows=600, columns=12):
    """Whether the worst of some columns that mean nothing has a mark: allowing for the search, and not."""
    random = np.random.default_rng(seed)
    each = 6 if design == "clusters" else 1
    truth = random.random(rows) < 0.4
    logits = 1.6 * truth - 0.8 + random.normal(size=rows // each).repeat(each) + random.normal(0, 0.3, rows)
    table = {name: values.repeat(each) for name, values in noise(random, rows // each, columns).items()}
    table |= {"label": truth, "score": 1 / (1 + np.exp(-logits))}
    options = {}
    if design == "clusters":
        table["who"], options = np.arange(rows) // each, {"cluster": "who"}
    if design == "weights":
        table["w"], options = random.lognormal(0, 1, rows), {"weight": "w"}
    model, found = searched(table, **options)
    assert len(found.columns) == columns
    slices, whole = model.slices(found.columns[0]).values(), model.tally(0.5)
    return [any(part.differences(0.5, whole, len(slices) * tried) for part in slices) for tried in (columns, 1)]


@pytest.mark.parametrize("design", ["rows", "weights", "clusters"])
def test_noise_is_seldom_marked(design):
    assert np.mean([noise_is_marked(seed, design)[0] for seed in range(40)]) <= 0.05
