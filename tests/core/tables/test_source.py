import subprocess
import sys
from pathlib import Path

import pytest

from cutline import CutlineError
from cutline.tables.source import PathSource
from tests.core.tables.examples import CLEAN, opened
from tests.data import saved


def test_naming_a_source_imports_nothing_heavy():
    script = "import sys, cutline.tables.source; sys.exit('numpy' in sys.modules or 'polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_missing_file_suggests_its_neighbour():
    saved("scores.csv", CLEAN)
    with pytest.raises(CutlineError, match=r'Did you mean "scores\.csv"'):
        opened("score.csv")


def test_a_fingerprint_changes_only_with_the_data():
    saved("out/a.csv", CLEAN)
    source = PathSource("out", Path("out"))
    before = source.fingerprint()
    saved("out/_SUCCESS", "done")
    assert source.fingerprint() == before
    saved("out/a.csv", CLEAN + "1,0.5\n")
    assert source.fingerprint() != before
