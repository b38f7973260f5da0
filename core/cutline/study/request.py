"""What one command asks to open."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.options import FITS, MAX_MODELS, NONE, Options, names_a_file, parse_share, parse_threshold
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted
from cutline.columns.reading import Reading
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.holding import Holding
from cutline.datasets.recipe import Recipe
from cutline.datasets.sources import sample_source, source_for
from cutline.tables.source import Source


@dataclass(frozen=True)
class Request:
    """Sources and options, checked as far as they can be without reading anything."""

    sources: tuple[Source, ...]
    options: Options
    labels: Source | None = None
    holdout: Source | None = None
    readings: tuple[Reading, ...] = ()
    """How each source was read before, if it is being opened again."""
    model_names: tuple[str, ...] = ()
    """The order in which a saved decision had its models, and so their thresholds."""
    holding: Holding | None = None
    """Without it, no column stays in memory."""

    @classmethod
    def of(cls, names: Sequence[str | os.PathLike[str] | Source], options: Options) -> "Request":
        """With no name and no sample, the source is that of a saved decision, or else the default generated data."""
        if options.decision is None and len(names) == 1 and _is_a_record(names[0]):
            names, options = [], replace(options, decision=os.fspath(names[0]))  # type: ignore[arg-type]
        sources = [name if isinstance(name, Source) else source_for(name) for name in names]
        if options.sample is not None:
            sources.append(sample_source(options.sample))
        model_names: tuple[str, ...] = ()
        if options.decision is not None:
            from cutline.study.restoring import restored

            sources, options, model_names = restored(options.decision, sources, options)
        if not sources:
            sources.append(GeneratedSource(Recipe()))
        if (options.baseline or "").casefold() == NONE:
            options = replace(options, baseline=None)
        labels = _source_if_named(options.labels_file)
        holdout = _source_if_named(options.holdout)

        has_engine = any(isinstance(source, EngineSource) for source in (*sources, holdout))
        if options.table is not None and not has_engine:
            raise CutlineError("--table goes with a database URL. For a sheet of a workbook, pass --sheet.")
        return cls(tuple(sources), options, labels, holdout, model_names=model_names)

    def __post_init__(self) -> None:
        options = self.options
        if (options.cost_fp is None) != (options.cost_fn is None):
            raise CutlineError("Give both --cost-fp and --cost-fn. One of them may be 0.")
        if options.threshold and options.goal is not None:
            raise CutlineError("Give --threshold or --goal, not both.")
        self._check_fit()
        models_a_source = max(1, len(options.score) + len(options.fit))
        check_model_count(len(self.sources) * models_a_source)
        for threshold in options.threshold:
            parse_threshold(threshold)
        _ = self.prevalence

    def _check_fit(self) -> None:
        if self.options.fit and self.options.missing_label:
            raise CutlineError("--fit scores only rows that have a label, so it takes no --missing-label.")
        if self.options.fit and self.options.count:
            raise CutlineError("--fit needs the rows themselves, so it takes no --count.")
        for kind in self.options.fit:
            if kind not in FITS:
                raise CutlineError(f"--fit takes {listed(FITS, 'or')}, not {quoted(kind)}.")
        if self.options.fit and (self.holdout or self.options.lower_is_positive):
            raise CutlineError(
                "--fit scores only its own rows, as probabilities, so it takes no --holdout or --lower-is-positive."
            )

    @property
    def prevalence(self) -> float | None:
        if self.options.prevalence is None:
            return None
        return parse_share(self.options.prevalence, "prevalence")

    @property
    def is_followed(self) -> bool:
        return any(source.is_followed for source in self.sources)

    def now(self, progress: Progress) -> "Request":
        """For the rows that the sources hold by now."""
        return replace(self, sources=tuple(source.now(progress) for source in self.sources))

    def for_exploring(self) -> "Request":
        """Holding each column from its first use, unless the rows are about to change."""
        if self.holding is not None or self.is_followed:
            return self
        return replace(self, holding=Holding(expects_more=True))

    @property
    def inputs(self) -> list[Source]:
        """The sources, the labels and the holdout."""
        return [source for source in (*self.sources, self.labels, self.holdout) if source is not None]

    @property
    def paths(self) -> list[Path]:
        """What must never be written to."""
        options = self.options
        records = [options.decision, options.baseline if names_a_file(options.baseline or NONE) else None]
        of_records = [Path(name).expanduser() for name in records if name]
        return [*of_records, *(path for source in self.inputs for path in source.paths)]


def _is_a_record(name: str | os.PathLike[str] | Source) -> bool:
    if isinstance(name, Source) or not os.fspath(name).lower().endswith(".json"):
        return False
    from cutline.study.saved import looks_like_a_record

    return looks_like_a_record(name)


def _source_if_named(name: str | None) -> Source | None:
    return None if name is None else source_for(name)


def check_model_count(count: int) -> None:
    if count > MAX_MODELS:
        raise CutlineError(
            f"That is {count} models, and at most {MAX_MODELS} can be compared. Name fewer files or scores."
        )
