"""How long the solver's operations take, so that it can choose among them."""

from typing import NamedTuple, Self

from logreg.core.loss import Loss

_TRIFLING = 2e5  # A rebuild this quick is made at every step, which also ends on more digits.
_FEW_ROWS = 8e4  # But once the rows alone take longer than this, steps in float32 are quicker.
_SKETCH_PASSES = 2  # A sketch gets this much time. A larger one would save fewer steps than that.
_FEWEST_SKETCHED = 12  # Rows for each column. With fewer, a step gains less than one digit.
_MOST_SKETCHED = 0.7  # Of the rows. Gathering more is slower than using them all.


class Timings(NamedTuple):
    """Nanoseconds, as measured on a typical core. Only the solver's speed depends on them."""

    one_pass: float
    sketch: float
    sketched_rows: int
    hessian: float
    factoring: float
    solving: float
    trifling: float

    @classmethod
    def of(cls, loss: Loss, columns: int) -> Self:
        """For a Hessian that covers this many of the columns."""
        (m, n), K, width = loss.X.shape, loss.target[0].size, columns + 1
        precision = loss.X.itemsize / 8
        products = n * (0.25 if K == 1 else 0.5 + K / 12)
        one_pass = m * (precision * (products + 3) + 3 * K) + 5e4
        gram_row = precision * (10 + width * (1 + width / 50))
        rows = max(int(_SKETCH_PASSES * one_pass / gram_row), _FEWEST_SKETCHED * width)
        rows = m if rows > _MOST_SKETCHED * m else rows
        return cls(
            one_pass,
            sketch=rows * gram_row + _factoring(width) + 6e4,
            sketched_rows=rows,
            hessian=(m * gram_row + 2e4) * max(K * (K - 1) // 2, 1),
            factoring=_factoring(width * K),
            solving=(width * K) ** 2 / 2,
            # float32 has no more digits to give.
            trifling=_TRIFLING if precision == 1 and m * gram_row < _FEW_ROWS else 0,
        )

    @property
    def price(self) -> float:
        """How many steps take as long as one rebuild; 0 if that is trifling."""
        if self.hessian + self.factoring / 2 < self.trifling:  # A single solve needs no inverse.
            return 0
        return (self.hessian + self.factoring) / (self.one_pass + self.solving)


def _factoring(size: int) -> float:
    return size**3 / 100 + 8 * size**2 + 800 * size + 2e4
