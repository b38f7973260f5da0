"""The normal and Student's distributions, without the wait for SciPy."""

import math

Z_95 = 1.959963984540054


def t_for(z: float, freedom: float) -> float:
    """The quantile of Student's distribution that `z` is of the normal one, by Cornish and Fisher's series.

    At 95% it is within 1% from 2 degrees of freedom on. Fewer than 1 count as 1.
    """
    square = z * z
    terms = (
        (square + 1) / 4,
        ((5 * square + 16) * square + 3) / 96,
        (((3 * square + 19) * square + 17) * square - 15) / 384,
        ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160,
    )
    inverse = 1 / max(freedom, 1)
    return z * (1 + sum(term * inverse**power for power, term in enumerate(terms, 1)))


def two_sided_p(statistic: float, freedom: float = math.inf) -> float:
    """From the normal distribution or, given degrees of freedom, from Student's."""
    if freedom == math.inf:
        return math.erfc(abs(statistic) / math.sqrt(2))
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(statistic)))
