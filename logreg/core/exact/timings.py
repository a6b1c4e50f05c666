"""How long the solver's operations take, so that it can choose among them."""

from typing import NamedTuple, Self

from logreg.core.loss import Loss

_TRIFLING = 3.5e5  # A rebuild this quick is made at every step, which also ends on more digits.


class Timings(NamedTuple):
    """Nanoseconds, as measured on a typical core. Only the solver's speed depends on them."""

    one_pass: float
    gram: float
    hessian: float
    factoring: float
    solving: float

    @classmethod
    def of(cls, loss: Loss, columns: int) -> Self:
        """For a Hessian that covers this many of the columns."""
        (m, n), K, width = loss.X.shape, loss.target[0].size, columns + 1
        rows = m / 2 if loss.is_float32 else m
        gram = rows * (15 + width * (1.2 + width / 50)) + 2.5e4
        return cls(
            one_pass=rows * (n * (0.3 + K / 15) + 10 + 8 * K) + 7e4,
            gram=gram,
            hessian=gram * max(K * (K - 1) // 2, 1),
            factoring=(width * K) ** 3 / 100 + 20 * (width * K) ** 2 + 4e4,
            solving=(width * K) ** 2 / 2,
        )

    @property
    def price(self) -> float:
        """How many steps take as long as one rebuild; 0 if that is trifling."""
        rebuild = self.hessian + self.factoring
        return 0 if rebuild < _TRIFLING else rebuild / (self.one_pass + self.solving)
