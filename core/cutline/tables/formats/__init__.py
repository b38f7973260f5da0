"""One reader for each format, chosen by how a file begins."""

import re
from importlib import import_module

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.formats.file import File
from cutline.tables.table import Table

# The first match wins. Each module has `read(file, options, progress)`, and is imported only if it is needed.
FORMATS = (
    (rb"PAR1|ARROW1|\xff\xff\xff\xff", "columnar"),
    (rb"\x93NUMPY|PK\x03\x04.{26}[^\x00]{1,200}?\.npy", "arrays"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "excel"),
)
_JSON = rb'\s*((?:(?:#|//|```).*\n\s*)*\{\s*["}]|\[\s*[\[{\]]|\[[-+\d\s.,eE]+(\]\s*)?$)'


def read_file(file: File, options: Options, progress: Progress) -> Table:
    start = file.start()
    module = next((name for magic, name in FORMATS if re.match(magic, start, re.DOTALL)), None)
    if module is None:
        if re.match(rb"\x80[\x02-\x05]", start):
            raise CutlineError(f"{file.name} is a pickle, which could run code when opened. Save it as Parquet or CSV.")
        if re.match(rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf", start):
            raise CutlineError(f"{file.name} is compressed, and not with gzip or zstd. Decompress it, or pipe it in.")
        text = file.text_start(options.encoding)
        if not text.strip():
            raise CutlineError(f"{file.name} is empty.")
        module = "json_records" if re.match(_JSON, text) else "delimited"
    table: Table = import_module(f"{__name__}.{module}").read(file, options, progress)
    return table
