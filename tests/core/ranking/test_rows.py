import numpy as np
import pytest

import cutline
from cutline.base.progress import Progress
from cutline.ranking.rows import Listing, ScoredRows
from tests.data import predictions, saved

TRUTH, SCORES = predictions(digits=6)
COSTS = np.random.default_rng(0).random(60)
ROWS = ScoredRows(np.arange(60), TRUTH == 1, SCORES, COSTS)


def listed(listing):
    return listing.page(0, len(listing)).tolist()


def outwards_from(cut, members, nearest):
    return sorted(np.flatnonzero(members), key=lambda row: abs(SCORES[row] - cut), reverse=not nearest)


def test_a_page_runs_across_runs():
    listing = Listing((np.arange(3), np.arange(3, 3), np.arange(3, 5), np.arange(5, 9)))
    assert len(listing) == 9
    for start in range(10):
        for stop in range(start, 11):
            assert listing.page(start, stop).tolist() == list(range(9))[start:stop]


@pytest.mark.parametrize(("cell", "actual", "flagged"), [("tp", 1, 1), ("fp", 0, 1), ("fn", 1, 0), ("tn", 0, 0)])
def test_the_rows_of_a_cell(cell, actual, flagged):
    cut = np.sort(SCORES)[30]
    members = (actual == TRUTH) & ((cut <= SCORES) == flagged)
    assert listed(ROWS.cell(cell, cut)) == outwards_from(cut, members, nearest=False)
    assert listed(ROWS.cell(cell, cut, nearest=True)) == outwards_from(cut, members, nearest=True)
    assert listed(ROWS.costliest(ROWS.cell(cell, cut))) == sorted(np.flatnonzero(members), key=lambda row: -COSTS[row])


@pytest.mark.parametrize(("cut", "pinned"), [(0.3, 0.6), (0.6, 0.3)])
def test_the_rows_between_two_cuts(cut, pinned):
    between = (SCORES >= 0.3) & (SCORES < 0.6)

    def expected(nearest):
        return [row for actual in (1, 0) for row in outwards_from(cut, between & (actual == TRUTH), nearest)]

    assert listed(ROWS.flipped(cut, pinned)) == expected(nearest=False)
    assert listed(ROWS.flipped(cut, pinned, nearest=True)) == expected(nearest=True)


@pytest.mark.parametrize("nearest", [False, True])
@pytest.mark.parametrize("cell", ["tp", "fp", "fn", "tn"])
@pytest.mark.parametrize(("cut", "earlier"), [(0.3, 0.6), (0.6, 0.3)])
def test_the_rows_that_moved_into_a_cell(cut, earlier, cell, nearest):
    before = listed(ROWS.cell(cell, earlier))
    expected = [row for row in listed(ROWS.cell(cell, cut, nearest)) if row not in before]
    assert listed(ROWS.moved_into(cell, cut, earlier, nearest)) == expected


def test_a_subset_keeps_each_row_together():
    subset = ScoredRows(*np.arange(9).reshape(3, 3)).subset(np.array([2]))
    assert np.concatenate((subset.places, subset.truth, subset.scores)).tolist() == [2, 5, 8]


@pytest.mark.parametrize("file", ["p.csv", "p.parquet", "p.jsonl"])
def test_the_rows_of_a_cell_lead_back_to_their_file(file):
    texts = [f"a,\n{row}" for row in range(60)]
    dataset = cutline.load(saved(file, {"text": texts, "label": TRUTH, "score": SCORES})).dataset
    rows = dataset.rows(Progress())
    missed = outwards_from(0.5, (TRUTH == 1) & (SCORES < 0.5), nearest=False)
    fetched = dataset.fetch(rows.places[listed(rows.cell("fn", 0.5))], Progress())
    assert fetched.frame["text"].to_list() == [texts[row] for row in missed]
    first = missed[0]
    places = {"p.csv": f"line {2 + 2 * first}", "p.parquet": f"row {first + 1}", "p.jsonl": f"line {first + 1}"}
    assert fetched.places_in_words[0] == places[file]
    saved(file, {"label": TRUTH, "score": SCORES})
    with pytest.raises(cutline.CutlineError, match="has changed"):
        dataset.fetch(rows.places[:1], Progress())
