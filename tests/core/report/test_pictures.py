import io
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from matplotlib import font_manager
from matplotlib.text import Text

import cutline
from cutline.report.exhibit import exhibits_of
from cutline.report.figures.histogram import histogram
from cutline.report.figures.score_axis import score_axis
from cutline.report.formats import format_of, render
from cutline.report.pictures.lettering import fitted
from cutline.report.pictures.sheet import sheet_of
from tests.core.report.example import FILES, decision
from tests.data import predictions, saved

Y, P = predictions(200)
ODD = "<b>$\\bad_1$</b>&"


def words_in(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def marks(axes, shape):
    return [tuple(line.get_xydata()[0]) for line in axes.lines if line.get_marker() == shape]


def rates(score, threshold):
    columns = FILES["now.csv"]
    flagged, truth = columns[score] >= threshold, columns["truth"] == 1
    return flagged[~truth].mean(), flagged[truth].mean()


def test_every_cut_is_marked_where_it_lies():
    figure = sheet_of(exhibits_of(decision(review=("0.2",), baseline="b >= 0.7")))
    scores_a, _, scores_b, _, roc, _ = figure.axes
    assert marks(roc, "o") == [rates("a", 0.45), rates("b", 0.6)]
    assert marks(roc, "s") == [rates("a", 0.2), rates("b", 0.2)]
    assert marks(roc, "D") == [rates("b", 0.7)]
    assert [line.get_xdata()[0] for line in scores_a.lines[1:]] == [0.45, 0.2]
    assert [line.get_xdata()[0] for line in scores_b.lines[1:]] == [0.6, 0.2, 0.7]
    assert {line.get_linestyle() for line in roc.lines} >= {"-", "--"}


def test_the_matrix_has_what_is_said_across_and_what_is_true_down():
    evaluation = cutline.evaluate(Y, P)
    point, matrix = evaluation.at(0.3), evaluation.plot(0.3).axes[1]
    counts = {
        tuple(map(int, text.get_position())): text.get_text() for text in matrix.texts if text.get_text().isdigit()
    }
    assert counts == {(0, 0): str(point.tp), (1, 0): str(point.fn), (0, 1): str(point.fp), (1, 1): str(point.tn)}


@pytest.mark.parametrize("lower", [False, True])
def test_the_bars_are_each_class_s_share(lower):
    scores = np.random.default_rng(0).normal(size=len(Y))
    evaluation = cutline.evaluate(Y, scores, lower_is_positive=lower)
    edges, shares = histogram(evaluation, score_axis(evaluation))
    for found, rows in zip(shares, (scores[Y == 1], scores[Y == 0]), strict=True):
        assert found == pytest.approx(np.histogram(rows, edges)[0] / len(rows))


@pytest.mark.parametrize(
    ("truth", "scores", "threshold"),
    [
        ([1, 1], [0.2, 0.4], None),
        ([0, 1], [3, 3], np.inf),
        ([0, 1, 0, 1], [-np.inf, np.inf, -1e308, 1e308], 0),
        (Y, np.exp(60 * P), None),
    ],
)
def test_awkward_scores_are_drawn(truth, scores, threshold):
    cutline.evaluate(truth, scores, positive=1).plot(threshold).savefig(io.BytesIO(), format="png", dpi=30)


def test_users_text_stays_text():
    saved("p.csv", {"y": np.where(Y, ODD, "猫\x1b\uffff"), "_s": P})
    for name in ("out.svg", "out.html"):
        cutline.decide("p.csv", label="y", score="_s", positive=ODD, require="recall >= 1", output=name)
    texts = list(ElementTree.parse("out.svg").getroot().itertext())
    assert f"is {ODD}" in texts and "is 猫\ufffd\ufffd" in texts
    assert any(text.startswith("_s, AUC") for text in texts)

    page = Path("out.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "Flag a row as &lt;b&gt;" in page
    assert page.index("Failed: recall") < page.index("<svg") < page.index("<table") < page.index("Methods")
    assert not re.search(r'(src|href)="(?!#|data:)|url\((?!#)', page)
    assert "<b>" not in cutline.load("p.csv", label="y", score="_s", positive=ODD)._repr_html_()


def test_a_slice_s_interval_goes_under_its_value():
    page = render(decision(by="region"), "html").decode()
    assert re.search(r"<td><span>\(higher\) [\d.]+</span> <small>[\d.]+–[\d.]+</small></td>", page)


def test_a_character_that_no_font_has_is_spelled_out(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    words = words_in(cutline.evaluate(np.where(Y, "猫", "犬です"), P, positive="猫").plot())
    assert "is \\u72ac…" in words
    assert "is \\u732b" in words and any("no installed font" in each for each in words)


def test_a_long_name_keeps_both_ends():
    assert fitted("model_with_a_long_name_v2", 11) == "model…me_v2"
    assert fitted("一二三四五六七八", 9) == "一二…七八"


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_a_decision_always_gives_the_same_file(format, start):
    chosen = decision(score=("a",), threshold=("0.4",))
    picture = render(chosen, format)
    assert picture.startswith(start) and picture == render(chosen, format)


@pytest.mark.parametrize(("name", "asked"), [("a.JPG", None), ("a.tiff", "png"), ("a.png", "text"), ("a.pdf", "svg")])
def test_a_picture_s_name_gets_nothing_else(name, asked):
    with pytest.raises(cutline.CutlineError, match=name):
        format_of(Path(name), asked)


def test_decide_writes_by_suffix_and_never_over_its_input():
    saved("p.csv", {"label": Y, "score": P})
    assert cutline.decide("p.csv", output="d.json") == json.loads(Path("d.json").read_text())
    for name, why in (("p.csv", "is an input"), ("d.txt", "which format")):
        with pytest.raises(cutline.CutlineError, match=why):
            cutline.decide("p.csv", output=name)
    assert not Path("d.txt").exists()


def test_the_table_has_each_distinct_score_in_numbers():
    table = cutline.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).table()
    assert table.select("tp", "fp").rows() == [(2, 2), (2, 1), (1, 1), (1, 0), (0, 0)]
    assert table["threshold"].is_sorted() and table["precision"][-1] is None
    assert (table["tp"].dtype, table["cost"].dtype) == (pl.Int64, pl.Float64)


def test_slices_and_pickles_show_themselves_too():
    evaluation = pickle.loads(pickle.dumps(cutline.evaluate(Y, P, by=["a", "b"] * 100)))
    part = evaluation.slices("by")["a"].evaluation
    assert isinstance(part, cutline.Evaluation) and "100 rows" in part._repr_html_()
    assert part.plot()._repr_png_().startswith(b"\x89PNG")


def test_matplotlib_waits_until_something_is_drawn():
    script = (
        "import cutline, sys; cutline.decide(sample='fraud', output='d.md'); "
        "cutline.evaluate([0, 1], [0, 1])._repr_html_(); assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
