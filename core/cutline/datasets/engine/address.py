"""A database URL, and the name for it that holds no secret.

A password may hold any character, so only a URL that can be read in just one way is taken apart.
Any other is named by its scheme alone.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from urllib.parse import quote, unquote

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.source import Source

SPARK_SCHEME = "sc"
SCHEMES = ("postgresql", "postgres", SPARK_SCHEME)

_SCHEME = re.compile(r"\b(jdbc(?=:)|(?:postgres|postgresql|sc)(?=:/)|[a-z][\w+.-]+(?=://))", re.IGNORECASE)
_HOST = r"(?:\[[\da-fA-F:.]+\]|[\w.%-]*)(?::\d+)?"
_POSTGRES_URL = re.compile(
    r"//(?:(?P<user>[^:@/?;&=]*)(?::(?P<password>[^@/]*))?@)?"
    rf"(?P<place>{_HOST}(?:,{_HOST})*(?:/[^:@/?;&=#]*)?)"
    r"(?:\?(?P<parameters>.*))?",
    re.DOTALL,
)
_SPARK_URL = re.compile(rf"//(?P<place>{_HOST})/?(?:;(?P<parameters>.*))?", re.DOTALL)

_HARMLESS_KEY = re.compile(
    r"host|hostaddr|port|dbname|user|service|passfile|options|target_session_attrs|load_balance_hosts"
    r"|(fallback_)?application_name|client_encoding|connect_timeout|tcp_user_timeout|keepalives(_idle|_interval|_count)?"
    r"|ssl(mode|cert|key|rootcert|crl|crldir|sni|certmode|negotiation)?|channel_binding|require_auth|gssencmode"
    r"|krbsrvname|use_ssl|user_id|user_agent|session_id|grpc_max_message_size"
)
_SECRET_SETTING = re.compile(r"(password|passwd|pwd|token|secret|key)=", re.IGNORECASE)


def scheme_of(text: str) -> str | None:
    """In lower case, or None if the text is not a URL."""
    found = _SCHEME.match(text)
    return found[0].lower() if found else None


class _Parameter(NamedTuple):
    key: str
    value: str

    @property
    def harmless(self) -> bool:
        return bool(_HARMLESS_KEY.fullmatch(self.key)) and not _SECRET_SETTING.search(unquote(self.value))


@dataclass(frozen=True, repr=False)
class Address:
    """The parts of a URL, as they were typed."""

    scheme: str
    user: str
    password: str
    place: str
    """Hosts, ports and the database."""
    parameters: tuple[_Parameter, ...]

    @property
    def shown(self) -> str:
        harmless = [f"{each.key}={each.value}" for each in self.parameters if each.harmless]
        return self._url(self.user, harmless)

    @property
    def for_driver(self) -> str:
        """With its secrets, and with parameters encoded, since neither driver takes a bare = in a value."""
        login = f"{self.user}:{_encoded(self.password)}" if self.password else self.user
        return self._url(login, [f"{each.key}={_encoded(each.value)}" for each in self.parameters])

    @property
    def secrets(self) -> list[str]:
        """In each spelling that a driver could repeat, the longest first."""
        typed = [self.password, *(each.value for each in self.parameters if not each.harmless)]
        spellings = {spelling for secret in typed if secret for spelling in (secret, unquote(secret), _encoded(secret))}
        return sorted(spellings, key=len, reverse=True)

    def _url(self, login: str, parameters: list[str]) -> str:
        url = f"{self.scheme}://{login}@{self.place}" if login else f"{self.scheme}://{self.place}"
        if not parameters:
            return url
        if self.scheme == SPARK_SCHEME:
            return f"{url}/;{';'.join(parameters)}"
        return f"{url}?{'&'.join(parameters)}"


def _encoded(value: str) -> str:
    return quote(unquote(value, errors="surrogateescape"), safe="", errors="surrogateescape")


def _parsed(url: str) -> Address | None:
    scheme = scheme_of(url)
    if scheme is None or scheme not in SCHEMES:
        return None
    grammar, separator = (_SPARK_URL, ";") if scheme == SPARK_SCHEME else (_POSTGRES_URL, "&")
    found = grammar.fullmatch(url.partition(":")[2])
    if found is None:
        return None
    parts = found.groupdict(default="")
    pieces = [piece for piece in parts["parameters"].split(separator) if piece]
    if not all(re.match(r"[\w.-]+=", piece) for piece in pieces):
        return None
    parameters = tuple(_Parameter(*piece.split("=", 1)) for piece in pieces)
    address = Address(scheme, parts.get("user", ""), parts.get("password", ""), parts["place"], parameters)
    return None if _is_ambiguous(address) else address


def _is_ambiguous(address: Address) -> bool:
    """Whether a secret could end at another @ than it seems to, so that part of it would pass for the host."""
    if _SECRET_SETTING.search(address.password):
        return True
    with_an_at = [each.key for each in address.parameters if "@" in each.value]
    if address.password:
        return bool(with_an_at)
    return not set(with_an_at) <= {"user", "user_id", "password", "sslpassword", "token"}


@dataclass(eq=False)
class EngineSource(Source):
    """Only `url` and `address` may hold a secret, and they are never shown."""

    url: str = field(repr=False)

    def __post_init__(self) -> None:
        address = _parsed(self.url)
        self.name = address.shown if address else f"{scheme_of(self.url) or ''}://…"

    @property
    def address(self) -> Address:
        """Refuses a URL that can be read in more than one way, or in none."""
        if address := _parsed(self.url):
            return address
        if scheme_of(self.url) == SPARK_SCHEME:
            form = "sc://HOST:PORT/;token=TOKEN, and percent-encode the token (; as %3B)"
        else:
            form = (
                "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode the password "
                "(@ as %40, / as %2F, & as %26) or set PGPASSWORD"
            )
        raise CutlineError(f"Cannot read the URL {self.name}. Write it as {form}.")

    @property
    def arguments(self) -> list[str]:
        return [self.name]

    def open(self, options: Options, progress: Progress) -> NoReturn:
        raise CutlineError(f"Rows stay in {self.name}, so it cannot be joined with a file. Join them in a view.")


def without_secrets(message: str, arguments: Iterable[str]) -> str:
    """A message that may repeat a command's arguments, with each URL among them replaced by its name."""
    for argument in sorted(arguments, key=len, reverse=True):
        if found := _SCHEME.search(argument):
            url = argument[found.start() :]
            name = EngineSource(url).name
            for spelling in (repr(url)[1:-1], url):
                message = message.replace(spelling, name)
    return message
