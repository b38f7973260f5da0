"""The decision as one page, with nothing to fetch."""

import re
from collections.abc import Iterator, Sequence

from cutline.base.text import amount, class_in_words, exact, percent
from cutline.report.exhibit import Exhibit
from cutline.report.markup import element, section_as_html
from cutline.report.pictures.sheet import curves_as_svg, model_as_svg
from cutline.report.record import ModelRecord, Record
from cutline.report.sections import sections_of

_TITLE = "Threshold decision"
_SCORES_CAPTION = (
    "The scores of each class, darker where the rule flags them, and the confusion matrix with each cell's share of "
    "its class."
)
_CURVES_CAPTION = "ROC and precision-recall curves, over every threshold."
_GROUP_NAME = re.compile(r'<g id="[^"]*"')

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 54rem; margin: 2.5rem auto;
  padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7em; margin: 0 0 .6em }
h2 { font-size: 1.15em; margin: 2em 0 .5em; break-after: avoid }
.decision, .failure { font-size: 1.1em; border-left: 4px solid #0b5394; padding-left: .9em }
.failure { border-left: 8px double #b3261e; font-weight: 600 }
.legend, figcaption, footer { color: #555; font-size: .9em }
.legend { margin: .3em 0; break-after: avoid }
ul { padding-left: 1.2em }
figure { margin: 1.8em 0; break-inside: avoid }
svg { width: 100%; height: auto }
.table { overflow-x: auto; margin: .8em 0 1.6em; break-inside: avoid }
table { border-collapse: collapse; border-block: 1.5px solid; font-size: .93em; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; vertical-align: top }
td small { display: block; white-space: nowrap; color: #555 }
th { max-width: 16em }
th:first-child { text-align: left }
thead th { border-bottom: 1px solid }
tbody th { font-weight: normal }
tbody tr:nth-child(even) { background: #f4f4f4 }
footer { margin-top: 2.5em }
pre { white-space: pre-wrap }
@page { margin: 18mm }
@media print {
  body { font-size: 10pt; max-width: none; margin: 0; padding: 0 }
  .table { overflow: visible }
  th, td { padding: .1em .5em }
}
"""


def as_html(record: Record, exhibits: Sequence[Exhibit]) -> str:
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',  # Or a browser would ask the server for one.
        element("title", f"{_TITLE}: {record.models[0].source}"),
        f"<style>{_STYLE}</style>\n</head>\n<body>",
        element("h1", _TITLE),
        *_summary(record),
        *(_figure(model_as_svg(exhibits, index), _SCORES_CAPTION) for index in range(len(exhibits))),
        _figure(curves_as_svg(exhibits), _CURVES_CAPTION),
        *map(section_as_html, sections_of(record)),
        "<footer>",
        element("p", f"Made by cutline {record.version}."),
        element("pre", record.command) if record.command else "",
        "</footer>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _summary(record: Record) -> Iterator[str]:
    """What failed is said at the top, so that a nearest point cannot pass for a choice."""
    for model in record.models:
        whose = f"{model.name}: " if len(record.models) > 1 and model.name != model.score else ""
        yield element("p", whose + " ".join(_sentences(model)), 'class="decision"')
    failed = (str(verdict) for verdict in record.requirements if not verdict.met)
    for failure in (*record.unmet, *failed):
        yield element("p", failure, 'class="failure"')


def _sentences(model: ModelRecord) -> Iterator[str]:
    rule = f"{model.score} {model.rule} {exact(model.threshold)}"
    positive = class_in_words(model.positive, model.label)
    yield f"Flag a row as {positive} when {rule}: on this data, that {_effect(model.results.metrics)}."
    if model.is_default:
        yield "This threshold is only a default."
    if review := model.review:
        size = f"{amount(review.positives + review.negatives)} {model.unit or 'rows'}"
        yield (
            f"Reviewing from {exact(review.cut.threshold)} adds a queue of {size} ({percent(review.share)}), and "
            f"brings recall to {percent(review.cut.metrics['recall'])}."
        )
    if baseline := model.baseline:
        rule = f"{baseline.name} {baseline.rule} {exact(baseline.cut.threshold)}"
        yield f"The baseline, {rule}, {_effect(baseline.cut.metrics)}."


def _effect(metrics: dict[str, float | None]) -> str:
    """The rate of a class that has no rows is left out."""
    effects = {"recall": "catches {} of the positives", "fpr": "flags {} of the negatives"}
    return " and ".join(
        words.format(percent(metrics[name])) for name, words in effects.items() if metrics[name] is not None
    )


def _figure(svg: str, caption: str) -> str:
    """Without the XML prolog, and without the groups' names, which would recur from one figure to the next."""
    inline = _GROUP_NAME.sub("<g", svg[svg.index("<svg") :])
    return f"<figure>\n{inline}{element('figcaption', caption)}\n</figure>"
