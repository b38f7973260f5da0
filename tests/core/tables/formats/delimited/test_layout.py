import pytest

import cutline
from cutline.base.notes import NumbersAsData, NumbersAsHeader, TextAboveTable
from cutline.tables.formats.delimited.layout import Layout, find_layout
from tests.core.tables.examples import CLEAN, assert_right, text
from tests.data import saved

FORMS = {
    "tabs": text("label\tscore\n", "{y}\t{s}"),
    "pipes": text("label | score\n", "{y} | {s}"),
    "hive": text("label\x01note\x01score\n", "{y}\x01a, b\x01{s}"),
    "psql": text(" label | score \n-------+-------\n", "     {y} | {s}") + "(60 rows)\n\n",
    "mysql": text("+---+---+\n| label | score |\n+---+---+\n", "| {y} | {s} |") + "+---+---+\n60 rows in set\n",
    "markdown": text("| label | score |\n|:--|--:|\n", "| {y} | {s} |"),
    "underlined": text("label  score\n-----  -----\n", "{y}      {s}"),
    "tensors": text("", "{y},\"tensor([{s}], device='cuda:0')\""),
    "tensors of two": text("label,prob\n", '{y},"tensor([[{q}, {s}]], grad_fn=<Softmax>)"'),
    "padded": text(" Label , SCORE \n", " {w} , {s} "),
    "aligned": text("  label    score\n", "     {y}    {s}  "),
    "headerless": text("", "{y},{s}"),
    "headerless semicolons": text("", "{w};{c}"),
    "headerless with ids": text("", "case{i}\t{s}\t{w}"),
    "pandas numbers": text("0,1\n", "{y},{s}"),
    "pandas index": text(",0,1\n", "{i},{y},{s}"),
    "title": "Model review, March\n\n" + CLEAN,
    "details": "Model,xgb\nRows,60\nCut,0.5\n\n" + CLEAN,
    "padded details": text("Report;;\nRows;60;\n;;\nid;label;score\n", "{i};{y};{c}"),
    "comments": "# made by a script\n# seed 4\n" + CLEAN,
    "excel's separator line": text("sep=;\nlabel;score\n", "{y};{s}"),
    "numpy": text("# y_score y_true\n", "{s:.18e} {y:.18e}"),
    "numpy with commas": text("# label,score\n", "{y},{s}"),
    "r": text('"label" "score"\n', '"{i}" {y} {s}'),
    "r with commas": text('"label","score"\n', '"{i}",{y},{s}'),
    "trailing separator": text("label,score\n", "{y},{s},"),
    "timestamps": text("Daily export\nat,label,score\n", "2026-01-01 10:{i:02},{y},{s}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


BODY = "1,0.9\n0,0.2\n1,0.7\n"
LAYOUTS = {
    "title": ("Results\n\nlabel,score\n" + BODY, Layout(",", ("label", "score"), 4, (TextAboveTable(1),))),
    "numbered": ("0,1\n" + BODY, Layout(",", ("0", "1"), 2, (NumbersAsHeader(1),))),
    "perhaps numbered": ("0,1\n1,1\n0,0\n1,0\n", Layout(",", ("", ""), 1, (NumbersAsData(1),))),
    "classes as names": ("label,0,1\na,0.1,0.9\nb,0.8,0.2\n", Layout(",", ("label", "0", "1"), 2)),
    "a lone true": ("True,0.9\nFalse,0.1\nFalse,0.2\n", Layout(",", ("", ""), 1)),
    "only text": ("a,b\nc,d\ne,f\n", Layout(",", ("a", "b"), 2)),
    "ragged at the top": ("1,0.9,3\n" + BODY, Layout(",", ("", ""), 1)),
    "zeros and ones are two columns": ("0,0\n0,1\n0,1\n", Layout(",", ("", ""), 1)),
    "named, so not decimal commas": ("label,score\n0,25\n0,75\n", Layout(",", ("label", "score"), 2)),
    "row names": ("label;score\na;0;25\nb;0;75\n", Layout(";", ("", "label", "score"), 2)),
    "decimal commas, not row names": ("id,score\na,0,25\nb,0,75\n", Layout(",", ("id", "score"), 2)),
    "prose": ("very good\nnot good\n" * 3, Layout("\t", ("",), 1)),
    "one column of decimal commas": ("0,25\n0,5\n1\n0,75\n", Layout("\t", ("",), 1)),
}


@pytest.mark.parametrize("case", LAYOUTS)
def test_layouts(case):
    content, expected = LAYOUTS[case]
    assert find_layout(content) == expected
