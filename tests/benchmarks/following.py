"""Taking in appended rows, beside a full load of the same file."""

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.study.following import followed, later, updated
from cutline.study.request import Request
from cutline_tui.state.loading import first_view, grown_view
from tests.benchmarks.measure import best, header, row, table_of


def run(rows=10**7, added=1000):
    table_of(rows).write_csv("growing.csv")
    request, progress = Request.of(["growing.csv"], Options()), Progress()
    view = first_view(followed(request), progress)
    with open("growing.csv", "ab") as file:
        table_of(added, seed=1).write_csv(file, include_header=False)

    def merge():
        study = updated(view.study, later(view.study.request.sources, progress), progress)
        assert study.models[0].rows == rows + added
        return study

    full = best(lambda: first_view(request, progress))
    header(f"{added:,} rows appended to {rows:,}", "Time", "Share of a full load")
    for work, taken in {
        "Full load, ready to draw": full,
        "Read and merge": best(merge),
        "Read and merge, ready to draw": best(lambda: grown_view(view, merge(), progress)),
    }.items():
        row(work, f"{1000 * taken:,.0f} ms", f"{taken / full:.3f}")
