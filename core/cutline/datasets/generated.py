"""Generated data as a source: what to make, and the command that makes it again."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.datasets.recipe import Recipe
from cutline.datasets.sources import sample_names
from cutline.tables.source import Source

if TYPE_CHECKING:
    from cutline.tables.table import Table

_DEFAULT_SAMPLE = "cats-and-lions"


@dataclass(eq=False)
class GeneratedSource(Source):
    recipe: Recipe
    name: str = "generated data"

    @property
    def arguments(self) -> list[str]:
        """Nothing for the default data. For any other, the file that `cutline generate` is to write first."""
        words = [word.lstrip("-") for word in self.recipe.arguments]
        if not words:
            return []
        return [f"generated_{'_'.join(words)}.csv"]

    def open(self, options: Options, progress: Progress) -> "Table":
        if self.recipe == Recipe():
            return self._as_shipped()
        progress.report("Generating data and fitting a model")
        from cutline.datasets.generator import generate
        from cutline.tables.table import MemoryTable

        return MemoryTable.of(self.name, generate(self.recipe))

    def _as_shipped(self) -> "Table":
        """The default data is a sample too, which spares the first launch scikit-learn."""
        import polars as pl

        from cutline.tables.table import MemoryTable

        return MemoryTable.of(self.name, pl.read_csv(sample_names()[_DEFAULT_SAMPLE].read_bytes()))
