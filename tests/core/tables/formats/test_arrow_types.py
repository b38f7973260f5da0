import uuid

import numpy as np
import pytest

import cutline
from cutline.base.progress import Progress
from tests.core.tables.examples import contents, opened

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "D"])
def test_periods_read_as_pandas_prints_them(frequency):
    periods = pd.period_range("1969-11-20", periods=60, freq=frequency)
    pd.DataFrame({"period": [*periods, None]}).to_parquet("p.parquet")
    assert contents(opened("p.parquet"))["period"] == [*map(str, periods), None]


IDS = [uuid.UUID(int=2**127 + number) for number in range(2)]
TIMES = ["2026-03-01 00:00:00-03:30", "2026-03-02 23:15:00-03:30"]
COLUMNS = {
    "interval": (pa.array(pd.interval_range(0, 2).array), ["(0, 1]", "(1, 2]"]),
    "uuid": (pa.array([key.bytes for key in IDS], pa.uuid()), [str(key) for key in IDS]),
    "offset": (pa.array(pd.to_datetime(TIMES)), TIMES),
    "bytes": (pa.array([b"north", b"south"]), ["north", "south"]),
}


@pytest.mark.parametrize("case", COLUMNS)
def test_odd_types_can_be_filtered_and_fetched(case, capfd):
    values, texts = COLUMNS[case]
    pq.write_table(pa.table({"odd": values, "label": [0, 1], "score": [0.1, 0.9]}), "p.parquet")
    assert opened("p.parquet").take(np.array([1, 2]), ["odd"], Progress())["odd"].to_list() == texts
    assert cutline.load("p.parquet", where=f"odd = '{texts[1]}'").rows == 1
    assert not capfd.readouterr().err
