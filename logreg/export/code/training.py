"""Code that trains the model: in numpy as the run's solver did, and in scikit-learn."""

from dataclasses import replace
from textwrap import indent

from logreg.core.batches import epoch_size
from logreg.core.optimizers import OPTIMIZERS
from logreg.experiment import Run
from logreg.export.code.section import Section, lines
from logreg.settings import SOLVER_NAMES

_SIGMOID = """A, Y = np.column_stack([X, np.ones(len(X))]), y  # The ones carry the bias.
theta = np.zeros(A.shape[1])  # The weights, then the bias.

def probability(z):
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + exp(-z)), without overflow.

def log_loss(z, Y):
    return np.logaddexp(0, (1 - 2 * Y) * z).mean()
"""
_SOFTMAX = """A, Y = np.column_stack([X, np.ones(len(X))]), np.eye(y.max() + 1)[y]
theta = np.zeros((A.shape[1], Y.shape[1]))  # For each class, the weights and then the bias.

def log_softmax(z):
    return z - np.logaddexp.reduce(z, axis=1, keepdims=True)

def probability(z):
    return np.exp(log_softmax(z))

def log_loss(z, Y):
    return -(Y * log_softmax(z)).sum(axis=1).mean()
"""
_COST = """A_train, Y_train, m = A[train], Y[train], train.sum()
penalized = np.ones_like(theta)
penalized[-1] = 0  # The bias is never penalized.
{strengths}

def cost(theta):
    penalty = {penalty}
    return log_loss(A_train @ theta, Y_train) + penalty.sum()

def gradient(theta, rows=slice(None)):
    A, Y = A_train[rows], Y_train[rows]
    return A.T @ (probability(A @ theta) - Y) / len(A) + l2 * theta"""

_SHRINK = (
    "    theta = np.sign(theta) * np.maximum(abs(theta) - LEARNING_RATE * l1, 0)  # L1's pull."
)

_SIGMOID_HESSIAN = """def hessian(theta):
    p = probability(A_train @ theta)
    return (A_train.T * p * (1 - p)) @ A_train / m + np.diag(l2)
"""
_SOFTMAX_HESSIAN = """def hessian(theta):
    p, H = probability(A_train @ theta), np.zeros(theta.shape * 2)
    for a, b in np.ndindex(p.shape[1], p.shape[1]):
        H[:, a, :, b] = (A_train.T * p[:, a] * ((a == b) - p[:, b])) @ A_train / m
    return H.reshape(theta.size, -1) + np.diag(l2.ravel())
"""
_SMOOTH_STEP = """def newton_step(theta, damping):
    H = hessian(theta)
    H += damping * np.diag(H.diagonal() + 1e-12)
    return theta - np.linalg.solve(H, gradient(theta).ravel()).reshape(theta.shape)
"""
_L1_STEP = """def newton_step(theta, damping):
    slope = gradient(theta)
    side = np.where(theta == 0, -np.sign(slope), np.sign(theta))
    free = (theta != 0) | (abs(slope) > l1)  # L1 holds the other weights at zero.
    H = hessian(theta)[np.ix_(free.ravel(), free.ravel())]
    H += damping * np.diag(H.diagonal() + 1e-12)
    moved = theta.copy()
    moved[free] -= np.linalg.solve(H, (slope + l1 * side)[free])
    return np.where(moved * side * l1 < 0, 0, moved)  # A weight stops at zero, not beyond.
"""
_NEWTON = """damping = 1e-3  # More of it makes a step shorter and safer.
for step in range(2000):
    trial = newton_step(theta, damping)
    if cost(trial) < cost(theta):
        theta, damping = trial, max(damping / 3, 1e-12)
    else:
        damping *= 10
    if damping > 1e6 or cost(theta) < 1e-10:  # No step lowers the cost any more.
        break"""

# Where rows count several cases, each of these is written as what follows it.
_WEIGHTED = {
    "train.sum()": "w[train].sum()",
    ".mean()\n": " @ w[train] / m\n",
    "rows=slice(None)):\n": """rows=None):
    if rows is None:  # In a mini-batch, a row comes once for each of its cases.
        return A_train.T * w[train] @ (probability(A_train @ theta) - Y_train) / m + l2 * theta
""",
    "A_train.T * p": "A_train.T * w[train] * p",
    "fit(X[train], y[train]": "fit(X[train], y[train], sample_weight=w[train]",
    "(predicted == y[test]).mean()": "np.average(predicted == y[test], weights=w[test])",
    "range(0, len(A_train), ": "range(0, len(shuffled), ",
}

_CAVEATS = {
    "diverged": "This run diverged, so it stops where the app did.",
    "oscillating": "This run oscillates, which magnifies rounding, so its digits may differ.",
    "no_optimum": "With no penalty these rows have no optimum: the weights grow until it stops.",
}


def _for_cases(run: Run, sections: list[Section]) -> list[Section]:
    """The sections, with the rows weighted by their counts if they have any."""
    if run.design.train.weights is None:
        return sections
    size, visited = epoch_size(run.objective), "np.arange(train.sum()).repeat(w[train].astype(int))"
    shuffle = f"rng.permutation({visited})"
    if size < run.objective.m:
        shuffle = f"rng.choice(train.sum(), {size}, p=w[train] / m)"

    def weighted(code: str) -> str:
        for plain, counted in (_WEIGHTED | {"rng.permutation(len(A_train))": shuffle}).items():
            code = code.replace(plain, counted)
        return code

    return [replace(section, code=weighted(section.code)) for section in sections]


def numpy_sections(run: Run) -> list[Section]:
    settings, binary = run.settings, run.design.binary
    if settings.l1_ratio:
        strengths = "l1, l2 = LAM * L1_RATIO / m * penalized, LAM * (1 - L1_RATIO) / m * penalized"
        cost = _COST.format(strengths=strengths, penalty="l2 * theta**2 / 2 + l1 * abs(theta)")
    else:
        cost = _COST.format(strengths="l2 = LAM / m * penalized", penalty="l2 * theta**2 / 2")
    model = lines(
        f"LAM = {settings.lam!r}",
        settings.l1_ratio and f"L1_RATIO = {settings.l1_ratio!r}",
        _SIGMOID if binary else _SOFTMAX,
        cost,
    )
    how = "Newton's method, to the optimum" if settings.solves else SOLVER_NAMES[settings.solver]
    report = lines(
        "p = probability(A[test] @ theta)",
        "print(pd.DataFrame(theta, index=[*names, 'bias']))",
        "print('cost:', cost(theta))",
        _accuracy(run, "p"),
    )
    sections = [
        Section("Define the model", "Its cost is the mean log loss plus the penalty.", model),
        Section(
            "Train",
            lines(f"{how}.", _CAVEATS.get(run.trace.status)),
            _newton(run) if settings.solves else _descent(run),
        ),
        Section("Score", f"The accuracy is that of the {run.design.scored.name} rows.", report),
    ]
    return _for_cases(run, sections)


def _descent(run: Run) -> str:
    settings = run.settings
    optimizer = OPTIMIZERS[settings.solver]
    return lines(
        f"LEARNING_RATE, ITERATIONS = {settings.learning_rate!r}, {len(run.trace.costs) - 1}",
        optimizer.setup.format(**vars(settings)),
        "for step in range(1, ITERATIONS + 1):",
        indent(optimizer.snippet, "    "),
        settings.l1_ratio and _SHRINK,
    )


def _newton(run: Run) -> str:
    settings, binary = run.settings, run.design.binary
    level = (
        "theta[-1] -= theta[-1].mean()" if settings.lam else "theta -= theta.mean(axis=1)[:, None]"
    )
    return lines(
        _SIGMOID_HESSIAN if binary else _SOFTMAX_HESSIAN,
        _L1_STEP if settings.l1_ratio else _SMOOTH_STEP,
        _NEWTON,
        not binary and f"{level}  # Only differences between the classes matter.",
    )


def sklearn_sections(run: Run) -> list[Section]:
    settings, binary = run.settings, run.design.binary
    has_l1 = settings.l1_ratio and settings.lam
    inverse = f"1 / {settings.lam!r}" if settings.lam else "np.inf"
    code = lines(
        "# Since scikit-learn 1.10, lambda is called alpha. Before that, it took C = 1 / lambda.",
        "has_alpha = hasattr(LogisticRegression(), 'alpha')",
        "model = LogisticRegression(",
        f"    **{{'alpha': {settings.lam!r}}} if has_alpha else {{'C': {inverse}}},",
        has_l1 and f"    l1_ratio={settings.l1_ratio!r},",
        "    solver='saga', tol=1e-6, max_iter=200_000, random_state=0,"
        if has_l1
        else "    solver='newton-cholesky', tol=1e-10, max_iter=1000,",
        ").fit(X[train], y[train])",
        "p = model.predict_proba(X[test])",
        "print(pd.DataFrame([*model.coef_.T, model.intercept_], index=[*names, 'bias']))",
        _accuracy(run, "p[:, 1]" if binary else "p"),
    )
    about = lines(
        "It goes to the optimum, which a run of descent may stop short of.",
        has_l1
        and not settings.standardize
        and "On features that are not standardized, saga is slow and may warn that it fell short.",
        run.trace.status == "no_optimum" and _CAVEATS["no_optimum"],
    )
    imports = ("from sklearn.linear_model import LogisticRegression",)
    return _for_cases(run, [Section("Fit with scikit-learn", about, code, imports)])


def _accuracy(run: Run, p: str) -> str:
    binary = run.design.binary
    return lines(
        f"predicted = {p} > {run.settings.threshold!r}"
        if binary
        else "predicted = p.argmax(axis=1)",
        "print('accuracy:', (predicted == y[test]).mean())",
    )
