"""What one request leaves in memory for those that follow it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cutline.tables.table import Table


@dataclass(eq=False)
class Holding:
    """The tables that have been gone back to, each with the columns that were used."""

    expects_more: bool = False
    """Whether other filters and costs are likely, so that a column is worth holding even from the first load."""
    _tables: dict[object, tuple[object, "Table"]] = field(default_factory=dict)

    def table(self, key: object, fingerprint: object) -> "Table | None":
        """None if there is none, or its source has changed."""
        then, table = self._tables.get(key, (None, None))
        return table if then == fingerprint else None

    def hold(self, key: object, fingerprint: object, table: "Table") -> None:
        self._tables[key] = fingerprint, table
