"""A database URL, and the name for it that holds no secret."""

import re
from dataclasses import dataclass, field
from typing import NoReturn

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.source import Source

_HARMLESS_PARAMETERS = ("sslmode", "host", "port", "user", "use_ssl")


@dataclass(eq=False)
class EngineSource(Source):
    """Only `url` may hold a secret, and it is never shown."""

    url: str = field(repr=False)

    def __post_init__(self) -> None:
        scheme, _, rest = self.url.partition("://")
        # A password may hold any character, so everything up to the last @ is suspect, as is every parameter.
        location, *query = re.split(r"[?;](?=\w+=)", rest, maxsplit=1)
        login, at, address = location.rpartition("@")
        user, _, password = login.partition(":")

        shown = []
        secrets = [password]
        for parameter in re.split("[&;]", "".join(query)):
            key, _, value = parameter.partition("=")
            if key in _HARMLESS_PARAMETERS:
                shown.append(f"{key}={value}")
            else:
                secrets.append(value)

        self.scheme = scheme.lower()
        self.secrets = [secret for secret in secrets if secret]
        self.name = f"{scheme}://{user}{at}{address}{_as_query(scheme, shown)}"

    @property
    def arguments(self) -> list[str]:
        return [self.name]

    def open(self, options: Options, progress: Progress) -> NoReturn:
        raise CutlineError(f"Rows stay in {self.name}, so it cannot be joined with a file. Join them in a view.")


def _as_query(scheme: str, parameters: list[str]) -> str:
    if not parameters:
        return ""
    if scheme == "sc":
        return ";" + ";".join(parameters)
    return "?" + "&".join(parameters)
