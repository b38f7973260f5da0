"""The one way from a source to its datasets."""

from typing import TYPE_CHECKING

from cutline.base import memory
from cutline.base.errors import CutlineError, RowsUnavailable
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.reading import Reading
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.holding import Holding
from cutline.tables.source import Source

if TYPE_CHECKING:
    from cutline.datasets.dataset import Dataset


def open_datasets(
    source: Source,
    labels: Source | None,
    options: Options,
    earlier: Reading | None,
    progress: Progress,
    holding: Holding | None = None,
) -> "list[Dataset]":
    """One dataset for each of the source's models, read as it was `earlier` if that still fits."""
    if isinstance(source, EngineSource) and labels is None:
        return _count_in_engine(source, options, earlier, progress)

    # Imported on use, so that a usage error does not wait for NumPy.
    from cutline.datasets.loading import load_datasets
    from cutline.datasets.source_table import SourceTable

    try:
        return load_datasets(SourceTable(source, labels, options, holding), earlier, progress)
    except MemoryError:
        raise memory.too_large(source.name) from None


def _count_in_engine(
    source: EngineSource, options: Options, earlier: Reading | None, progress: Progress
) -> "list[Dataset]":
    from cutline.datasets.engine.drivers import check_installed

    if options.fit:
        raise RowsUnavailable(f"--fit needs rows, which stay in {source.name}. Export them to a file.")
    progress.report(f"Connecting to {source.address.shown}")
    if options.table is None:
        raise CutlineError(f"Which table of {source.name} holds the predictions? Pass --table NAME.")
    check_installed(source)

    # These need the extra that was just checked for.
    from cutline.datasets.engine.connection import Connection
    from cutline.datasets.engine.remote import count_datasets

    engine = Connection(source, options.table, options.where, progress)
    return count_datasets(engine, options, earlier, progress)
