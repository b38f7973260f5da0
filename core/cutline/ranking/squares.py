"""Running sums of squared weights, which would take as much memory as the weights if they were all kept."""

import numpy as np

from cutline.ranking.draining import tail_sums
from cutline.ranking.sorting import Array, Numbers

_STRIDE = 32
_AT_ONCE = _STRIDE << 11


class TailSquares:
    """`self[i]` is the sum of the squares of the weights whose sum is `tail[i]`. Only every so many are kept."""

    def __init__(self, tail: Array) -> None:
        self._tail = tail
        by_stride = []
        for start in range(0, len(tail), _AT_ONCE):
            sums = tail[start : start + _AT_ONCE + 1]
            weights = np.diff(sums, append=sums[-1])[:_AT_ONCE]
            by_stride.append(np.add.reduceat(weights * weights, np.arange(0, len(weights), _STRIDE)))
        self._kept = tail_sums(np.concatenate(by_stride))

    def __getitem__(self, index: int | Array) -> Numbers:
        wanted, offsets = np.divmod(np.ravel(index), _STRIDE)
        # Neighbouring indexes in one stride share its work.
        is_new = np.diff(wanted, prepend=-1) != 0
        strides = wanted[is_new]
        from_the_top = (strides * _STRIDE)[:, np.newaxis] + np.arange(_STRIDE, -1, -1)
        weights = np.diff(self._tail[np.minimum(from_the_top, len(self._tail) - 1)])
        within = (weights * weights).cumsum(axis=1)[is_new.cumsum() - 1, _STRIDE - 1 - offsets]
        return (self._kept[wanted + 1] + within).reshape(np.shape(index))[()]
