import pytest

from cutline.base.threads import WORKERS, in_parallel


@pytest.mark.parametrize("count", [0, 1, 2, 50])
def test_results_come_in_order(count):
    assert list(in_parallel(str, range(count))) == list(map(str, range(count)))


def test_only_a_few_items_are_read_ahead():
    items = iter(range(1000))
    next(in_parallel(str, items))
    assert next(items) <= WORKERS + 2
