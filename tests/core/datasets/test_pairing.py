"""When two models' rows are taken to be the same, and when they are not."""

import os

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.datasets.local import LocalDataset
from cutline.tables import table
from tests.core import oracles
from tests.data import predictions, saved

ROWS = 120
Y, FIRST = predictions(ROWS)
RANDOM = np.random.default_rng(3)
SECOND = (FIRST + RANDOM.normal(0, 0.2, ROWS)).round(2)
COUNTED = np.arange(ROWS)
SHUFFLED = RANDOM.permutation(ROWS)
SCATTERED = np.sort(RANDOM.choice(10**6, ROWS, replace=False))
NAMES = np.array([f"{number:x}z" for number in RANDOM.integers(2**60, size=ROWS)])
SORTED = np.sort(Y)
DESIGNED = {
    "sorted": SORTED,
    "alternating": COUNTED % 2,
    "one in five": (COUNTED % 5 == 0) * 1,
    "sorted in each fold": np.tile(np.repeat([0, 1], [14, 10]), 5),
    "a pattern": np.tile([0, 1, 1, 0, 0, 1], 20),
}


def frames(truth=Y, **ids):
    return [pl.DataFrame({**ids, "label": truth, "score": scores}) for scores in (FIRST, SECOND)]


def compared(first, second, **options):
    a, b = cutline.load_all(saved("a.csv", first.to_dict()), saved("b.parquet", second.to_dict()), **options)
    test = a.compare(b)
    assert b.compare(a).method == test.method
    return test


def assert_paired(test, by, rows=COUNTED, truth=Y):
    assert test.method == (f"DeLong, paired by {by}" if by else "DeLong, paired")
    assert test.z == pytest.approx(oracles.paired_test(truth[rows], FIRST[rows], SECOND[rows])["z"])


def assert_unpaired(test):
    assert (test.method.removesuffix(", clustered"), test.pairs) == ("DeLong, unpaired", None)


@pytest.mark.parametrize("order", [COUNTED, SHUFFLED])
@pytest.mark.parametrize(
    ("name", "ids"), [("id", COUNTED), ("id", COUNTED * 1.0), ("patient", SCATTERED), ("file", NAMES), ("idx", COUNTED)]
)
def test_files_with_the_same_ids_are_paired(name, ids, order):
    first, second = frames(**{name: ids})
    assert_paired(compared(first, second[order]), f'"{name}"')


def test_frames_loaded_apart_are_paired_whatever_the_type_of_their_ids():
    first, second = frames(id=COUNTED)
    for kind in (pl.UInt8, pl.Float64, pl.String):
        other = second[SHUFFLED].cast({"id": kind}).rename({"id": "ID"})
        assert_paired(cutline.load(first).compare(cutline.load(other)), '"id"')


@pytest.mark.parametrize("kind", [pl.Date, pl.Datetime, pl.Duration, pl.Decimal(12, 0), pl.Binary, pl.Categorical])
def test_ids_may_be_of_any_type(kind):
    ids = pl.Series(NAMES if kind in (pl.Binary, pl.Categorical) else SCATTERED).cast(kind)
    first, second = frames(id=ids, notes=[[1]] * ROWS, nothing=[None] * ROWS)
    assert_paired(cutline.load(first).compare(cutline.load(second[SHUFFLED])), '"id"')


def test_leading_zeros_tell_ids_apart():
    first, second = frames(id=[f"{'0' * (row % 2)}{row // 2}" for row in COUNTED])
    assert_paired(compared(first, second[SHUFFLED]), '"id"')


def test_a_few_rows_may_be_missing_or_unscored(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 7)
    first, second = frames(id=NAMES)
    first = first.with_columns(score=pl.Series(np.where(COUNTED < 10, np.nan, FIRST)))
    assert_paired(cutline.load(first).compare(cutline.load(second[:110].reverse())), '"id"', COUNTED[10:110])


@pytest.mark.parametrize("design", DESIGNED)
@pytest.mark.parametrize("ids", [COUNTED, 1000 + 10 * COUNTED, [f"case_{row}.png" for row in COUNTED]])
def test_row_numbers_are_not_ids_where_any_rows_would_have_these_labels(ids, design):
    assert_unpaired(compared(*frames(DESIGNED[design], id=ids)))


@pytest.mark.parametrize(("ids", "order"), [(NAMES, COUNTED), (SCATTERED, COUNTED), (COUNTED, SHUFFLED)])
def test_real_ids_pair_sorted_labels(ids, order):
    first, second = frames(SORTED, id=ids)
    assert_paired(compared(first, second[order]), '"id"', truth=SORTED)


def test_an_id_is_preferred_to_a_count_and_to_ids_of_one_file_only():
    first, second = frames(call_id=NAMES, item_id=SCATTERED)
    second = second[SHUFFLED].with_columns(pl.col("call_id") + "b")
    assert_paired(compared(first.with_row_index(), second.with_row_index()), '"item_id"')


def test_a_count_does_not_overrule_ids_that_differ():
    first, second = frames(index=COUNTED, id=NAMES)
    assert_unpaired(compared(first, second.with_columns(pl.col("id") + "b")))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda rows: rows.with_columns(label=Y[SHUFFLED]), id="other labels"),
        pytest.param(lambda rows: rows.with_columns(label=np.append(1 - Y[0], Y[1:])), id="one other label"),
        pytest.param(lambda rows: pl.concat([rows, rows[:1]]), id="an id twice"),
        pytest.param(lambda rows: rows.with_columns(pl.col("id").replace(5, None)), id="a missing id"),
        pytest.param(lambda rows: rows.with_columns(id=COUNTED + 1000 * (COUNTED > 60)), id="little overlap"),
        pytest.param(lambda rows: rows.filter((pl.col("label") == 0) | (pl.col("id") > 60)), id="few positives"),
        pytest.param(lambda rows: rows.drop("id"), id="no id"),
    ],
)
def test_a_pairing_that_does_not_hold_up_is_dropped(change):
    first, second = frames(id=COUNTED)
    assert_unpaired(compared(first, change(second)))


def test_ranks_are_not_ids():
    first, second = frames(rank=SHUFFLED)
    assert_unpaired(compared(first, second))


def test_join_on_pairs_what_would_not_be_guessed_and_refuses_what_would_be_dropped():
    first, second = frames(SORTED, id=COUNTED)
    assert_paired(compared(first, second[40:110], join_on="id"), '"id"', COUNTED[40:110], SORTED)
    assert_paired(compared(first, second, join_on="position"), "position", truth=SORTED)
    with pytest.raises(CutlineError, match="for the second time"):
        compared(first, pl.concat([second, second[:1]]), join_on="id")


def test_scores_that_take_their_labels_from_one_file_by_position_are_paired():
    labels = saved("y.csv", {"label": SORTED})
    first, second = (frame.drop("label") for frame in frames())
    assert_paired(compared(first, second, labels_file=labels), "position", truth=SORTED)


def test_arrays_over_the_same_labels_are_paired():
    a = cutline.evaluate(Y, FIRST)
    assert_paired(a.compare(cutline.evaluate(list(Y == 1), SECOND)), "position")
    with_gaps = cutline.evaluate(Y, np.where(COUNTED < 10, np.nan, SECOND))
    assert_paired(a.compare(with_gaps), "position", COUNTED[10:])


def test_other_arrays_are_not():
    a = cutline.evaluate(Y, FIRST)
    assert_unpaired(a.compare(cutline.evaluate(Y[SHUFFLED], SECOND)))
    assert_unpaired(a.compare(cutline.evaluate(Y[:-1], SECOND[:-1])))
    assert_unpaired(a.compare(cutline.evaluate(Y, SECOND, positive=0)))
    for truth in DESIGNED.values():
        assert_unpaired(cutline.evaluate(truth, FIRST).compare(cutline.evaluate(truth, SECOND)))


def test_two_loads_of_one_file_or_frame_are_paired_in_any_order_of_labels():
    columns = {"label": SORTED, "a": FIRST, "b": SECOND}
    file = saved("p.csv", columns)
    os.symlink(file, "link.csv")
    for one, again in ((file, "link.csv"), (columns, pl.DataFrame(columns))):
        assert_paired(cutline.load(one, score="a").compare(cutline.load(again, score="b")), "", truth=SORTED)


def test_different_filters_pair_only_if_they_keep_the_same_cases():
    first, second = frames(id=SCATTERED, n=COUNTED)
    both = pl.concat([first.with_columns(arm=pl.lit("x")), second[SHUFFLED].with_columns(arm=pl.lit("y"))])
    file = saved("p.csv", both.to_dict())
    a = cutline.load(file, where="arm = 'x'")
    assert_paired(a.compare(cutline.load(file, where="arm = 'y'")), '"id"')
    assert_unpaired(a.compare(cutline.load(file, where="arm = 'y' and n > 5")))
    assert_unpaired(a.compare(cutline.load(file, where="arm = 'x' and n > 5")))


def test_two_slices_are_not_paired():
    model = cutline.evaluate(np.tile(Y, 2), np.append(FIRST, SECOND), by=np.repeat(["x", "y"], ROWS))
    x, y = (part.evaluation for part in model.slices("by").values())
    assert_unpaired(x.compare(y))


def test_a_file_that_has_changed_is_compared_as_it_was_loaded():
    first, second = frames(id=NAMES)
    a, b = cutline.load_all(saved("a.csv", first.to_dict()), saved("b.csv", second.to_dict()))
    os.remove("b.csv")
    assert_unpaired(a.compare(b))


def test_rows_are_not_read_when_nothing_could_pair_them(monkeypatch):
    monkeypatch.setattr(LocalDataset, "rows", None)
    assert_unpaired(compared(*frames(region=["north", "south"] * 60)))
    first, second = frames(id=NAMES)
    assert_unpaired(compared(first, second[:50]))
