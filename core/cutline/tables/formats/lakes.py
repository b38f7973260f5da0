"""Delta Lake, Iceberg and Hudi tables. Their folders keep superseded and deleted rows, which only a log tells apart."""

from dataclasses import dataclass
from pathlib import Path

from cutline.base.errors import CutlineError


@dataclass(frozen=True)
class _Lake:
    kind: str
    marker: str
    """A glob for something that only such a folder holds."""
    reader: str


_LAKES = (
    _Lake("a Delta Lake", "_delta_log", "polars.read_delta"),
    _Lake("an Iceberg", "metadata/*.metadata.json*", "polars.scan_iceberg"),
    _Lake("a Hudi", ".hoodie*", "Spark"),
)
_ICEBERG_DATA = "data"


def refuse_if_lake(name: str, folder: Path, relation: str = "is") -> None:
    """Refuse a folder that is the top of such a table."""
    for lake in _LAKES:
        if any(folder.glob(lake.marker)):
            raise CutlineError(
                f"{name} {relation} {lake.kind} table, whose files may hold rows that were since replaced or deleted. "
                f"Read it with {lake.reader} and save it as Parquet, or open it through Spark with --table."
            )


def refuse_if_in_lake(name: str, folder: Path) -> None:
    """Refuse a partition of such a table."""
    folder = folder.resolve()
    while "=" in folder.name or folder.name == _ICEBERG_DATA:
        folder = folder.parent
        refuse_if_lake(name, folder, relation="is part of")
