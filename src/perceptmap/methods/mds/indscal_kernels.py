"""The INDSCAL loss: the judges' mean stress, each seeing the group space stretched by their own factors."""

from perceptmap.compute import Floats, loop

from .engine.descent import Descent, Stopping, advance
from .engine.fit_kernels import Workspace, evaluate
from .engine.problem import Problems


@loop
def fit_indscal(
    problems: Problems,
    shares: Floats,
    stopping: Stopping,
    work: Workspace,
    descent: Descent,
    step: Floats,
    losses: Floats,
    count: int,
) -> bool:
    """Descend from `descent.trial`: the space, (dimensions, objects), then the factors, (judges, dimensions).

    `shares` weight the judges and sum to 1. `losses` gets each judge's loss at the last trial. Returns whether the
    descent is unfinished after `count` trials.
    """
    q, n = work.x.shape
    trial, gradient = descent.trial, descent.gradient
    for _ in range(count):
        total = 0.0
        for k in range(len(gradient)):
            gradient[k] = 0.0
        for b in range(len(shares)):
            factors, per_pair = q * n + b * q, 2 * shares[b] / problems.targets.shape[1]
            for axis in range(q):
                for i in range(n):
                    work.x[axis, i] = trial[axis * n + i] * trial[factors + axis]
            for k in range(len(work.order)):
                work.order[k] = problems.order[b, k]
            losses[b] = evaluate(problems, b, work)[0]
            total += shares[b] * losses[b]
            for k in range(len(work.order)):
                problems.order[b, k] = work.order[k]  # The next sort of this judge's ties starts from here.
            for axis in range(q):
                for i in range(n):
                    gradient[axis * n + i] += per_pair * work.gradients[0, axis, i] * trial[factors + axis]
                    gradient[factors + axis] += per_pair * work.gradients[0, axis, i] * trial[axis * n + i]
        if not advance(descent, total, step, stopping):
            return False
    return True
