"""Proximal Newton steps."""

from dataclasses import replace

import numpy as np

from logreg.core.model import Array, scores
from logreg.core.objective import Objective
from logreg.core.trace import Status, Trace


def newton(objective: Objective, theta: Array) -> Trace:
    centre = objective.X.mean(axis=0)
    objective = replace(objective, X=objective.X - centre)
    theta = theta.copy()
    theta[-1] += centre @ theta[:-1]
    l1 = np.zeros_like(theta)
    l1[:-1] = objective.l1
    thetas, costs = [theta], [objective.cost(theta)]
    status: Status = "descending"
    for _ in range(200):
        g, H = objective.gradient(theta).ravel(), objective.hessian(theta)
        H[np.diag_indices_from(H)] += 1e-12 * H.diagonal() + 1e-100
        step = _step(H, g, theta.ravel(), l1.ravel()).reshape(theta.shape)
        if theta.ndim == 2:
            free = slice(-1 if objective.l1 else 0, None)
            step[free] -= step[free].mean(axis=1, keepdims=True)
        gain = -g @ step.ravel() - np.sum(l1 * (abs(theta + step) - abs(theta)))
        t = 1.0
        while (J := objective.cost(theta + t * step)) > costs[-1] - 1e-4 * t * gain + 1e-15:
            t /= 2
        theta = theta + t * step
        thetas.append(theta)
        costs.append(J)
        if gain < 1e-11:
            runaway = objective.lam == 0 and abs(scores(objective.X, step)).max() > 0.5
            status = "no_optimum" if runaway else "converged"
            break
    for each in thetas:
        each[-1] -= centre @ each[:-1]
    return Trace(thetas[-1], np.array(costs), np.arange(len(costs)), np.array(thetas), status)


def _step(H: Array, g: Array, start: Array, l1: Array) -> Array:
    x, sign = start.copy(), np.sign(start)
    for _ in range(20 * len(x)):
        on = (sign != 0) | (l1 == 0)
        move = np.zeros_like(x)
        move[on] = -np.linalg.solve(H[on][:, on], (g + H @ (x - start) + l1 * sign)[on])
        crossing = np.flatnonzero(((x + move) * sign < 0) & (l1 > 0))
        if len(crossing):
            reach = -x[crossing] / move[crossing]
            x += reach.min() * move
            x[crossing[reach.argmin()]] = sign[crossing[reach.argmin()]] = 0
            continue
        x += move
        slope = g + H @ (x - start)
        excess = np.where(on, 0, abs(slope) - l1 * (1 + 1e-9))
        if excess.max() <= 0:
            break
        sign[excess.argmax()] = -np.sign(slope[excess.argmax()])
    return x - start
