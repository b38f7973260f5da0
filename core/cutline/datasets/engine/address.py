"""A database URL, and the name for it that holds no secret."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.source import Source

if TYPE_CHECKING:
    from cutline.tables.table import Table


@dataclass(eq=False)
class EngineSource(Source):
    url: str = field(repr=False)

    def __post_init__(self) -> None:
        scheme, _, rest = self.url.partition("://")
        # A password may hold any character, so everything up to the last @ is suspect, as is every parameter.
        rest, *parameters = re.split(r"[?;](?=\w+=)", rest, maxsplit=1)
        login, at, address = rest.rpartition("@")
        user, _, password = login.partition(":")
        pairs = [pair.partition("=") for pair in re.split("[&;]", parameters[0])] if parameters else []
        harmless = [
            f"{key}={value}" for key, _, value in pairs if key in ("sslmode", "host", "port", "user", "use_ssl")
        ]
        self.secrets = [each for each in (password, *(v for k, _, v in pairs if f"{k}={v}" not in harmless)) if each]
        mark, joiner = (";", ";") if scheme == "sc" else ("?", "&")
        self.name = f"{scheme}://{user}{at}{address}" + (mark + joiner.join(harmless) if harmless else "")
        self.scheme = scheme.lower()

    @property
    def arguments(self) -> list[str]:
        return [self.name]

    def open(self, options: Options, progress: Progress) -> "Table":
        raise CutlineError(f"Rows stay in {self.name}, so it cannot be joined with a file. Join them in a view.")
