"""What the likelihood says away from its top: profile intervals and likelihood-ratio tests."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logreg.analysis.metrics import Z95
from logreg.errors import InputError
from logreg.inference.fit import Fit
from logreg.inference.newton import (
    MAX_STEPS,
    NO_CONVERGENCE,
    Expansion,
    climb,
    free_directions,
    highest_peak,
    maximize,
    solve,
)


@dataclass(frozen=True)
class _ProfilePoint:
    """The way from a point onto the profile, and along it."""

    point: Expansion
    distance: float  # of the coefficient from its estimate
    onto: np.ndarray  # Newton's step with the coefficient held
    along: np.ndarray  # the move that adds one to the coefficient and stays on the profile
    gain: float  # what `onto` is expected to add to the value


class Profile:
    """The best that the fit's objective can be for each value of `held @ theta`.

    The likelihood takes the cases to be independent. With groups, its fall from the top is divided
    by the design effect, as in Rao and Scott's first-order correction.
    """

    def __init__(self, fit: Fit, held: np.ndarray) -> None:
        self.fit, self.held = fit, held
        self.free = free_directions(held, fit.top.curvature)
        self.design_effect = 1.0
        if fit.groups is not None:
            ratios = solve(held @ fit.model_covariance @ held.T, held @ fit.covariance @ held.T)
            self.design_effect = max(float(np.trace(ratios)) / len(held), 1e-3)
        self.critical = Z95 * self.design_effect**0.5

    def likelihood_ratio(self) -> float:
        """Twice the log-likelihood lost by holding the coefficients at zero."""
        fit, zero = self.fit, np.zeros(len(self.held))
        objective, starts = fit.objective, [fit.origin]
        if fit.separation and not fit.firth:
            # The smaller model may separate less, so it is fitted to every row. If it has no
            # optimum either, its likelihood still converges.
            objective = replace(fit.likelihood, possible=None, flat=None)
            starts = [objective(fit.origin.theta)]
        else:
            starts.append(objective(self._placed(fit.top.theta, zero)))
        start = max(starts, key=lambda point: point.value)
        best = self._best_near(maximize(objective, start, self.free, tolerance=1e-9))
        return max(2 * (fit.top.value - best.value), 0.0) / self.design_effect

    def reach(self) -> float:
        """How far one coefficient can rise before the 95% likelihood-ratio test rejects it."""
        top = self.fit.top
        inside = self._near_profile(top)
        error = float(self._forward[:, 0] @ top.curvature @ self._forward[:, 0]) ** -0.5
        place = self._advance(inside, self.critical * error)
        for _ in range(MAX_STEPS):
            place, move = self._edge(inside, place)
            other = self._best_near(place.point)
            if other.value < self._floor + 0.01:
                return place.distance + move
            inside = place = self._near_profile(other)
        raise InputError(NO_CONVERGENCE)

    def _edge(self, inside: _ProfilePoint, place: _ProfilePoint) -> tuple[_ProfilePoint, float]:
        """The last point on the way down the profile to the floor, and the move left from it.

        This is Newton's method on the root of the deviance, which is nearly straight. The other
        coefficients are refitted only as closely as the distance from the answer deserves.
        """
        for _ in range(MAX_STEPS):
            spare = place.point.value + place.gain - self._floor
            if place.gain > np.clip(abs(spare) / 2, 1e-7, 0.5):
                place = self._near_profile(climb(self.fit.objective, place.point, place.onto))
                continue
            here, fall = place.distance, -place.along @ place.point.gradient
            root = np.sqrt(max(self.critical**2 - 2 * spare, 1e-2))
            move = (
                min((self.critical - root) * root / fall, here)
                if fall > 0
                else np.sign(spare) * here
            )
            if abs(spare) < 2e-4 and fall > 0:
                return place, move
            if place.point.value > self._floor:
                inside = place
            if here + move <= inside.distance and inside is not place:
                place = self._advance(inside, (here - inside.distance) / 2)
            else:
                place = self._advance(place, move)
        raise InputError(NO_CONVERGENCE)

    def _advance(self, place: _ProfilePoint, move: float) -> _ProfilePoint:
        step, start = place.onto + move * place.along, place.point
        # Landing far below the floor would cost many steps, and may lose the profile altogether.
        lowest = start.value - 6 * max(self.design_effect, 1)
        while (point := self.fit.objective(start.theta + step)).value < lowest:
            step = step / 2
        return self._near_profile(point)

    def _near_profile(self, point: Expansion) -> _ProfilePoint:
        free, forward = self.free, self._forward[:, 0]
        projected = free.T @ point.curvature
        right = np.column_stack([free.T @ point.gradient, projected @ forward])
        onto, bend = (free @ solve(projected @ free, right)).T
        distance = float(self.held[0] @ (point.theta - self.fit.top.theta))
        return _ProfilePoint(point, distance, onto, forward - bend, onto @ point.gradient / 2)

    def _best_near(self, point: Expansion) -> Expansion:
        """`point`, or a higher peak with the same held values."""
        values = self.held @ point.theta
        starts = [self._placed(start, values) for start in self.fit.restarts(point.theta)]
        return highest_peak(self.fit.objective, point, starts, self.free)

    def _placed(self, theta: np.ndarray, values: np.ndarray) -> np.ndarray:
        return theta + self._forward @ (values - self.held @ theta)

    @cached_property
    def _forward(self) -> np.ndarray:
        """Column j adds one to held coefficient j, at the least cost near the top."""
        pull = solve(self.fit.top.curvature, self.held.T)
        return solve(self.held @ pull, pull.T).T

    @property
    def _floor(self) -> float:
        return self.fit.top.value - self.critical**2 / 2
