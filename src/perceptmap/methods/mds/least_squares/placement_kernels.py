"""Single points moved among fixed ones."""

from perceptmap.compute import Floats, loop
from perceptmap.methods.mds.engine.pair_kernels import stress_pass


@loop
def settle_points(
    targets: Floats,
    weights: Floats,
    n_steps: int,
    x: Floats,
    space: Floats,
    gradient: Floats,
    points: Floats,
    costs: Floats,
) -> None:
    """Move each point down the squared error of its distances to the anchors, which are `x[:, 1:]`.

    The step is 1.6 times that of majorization, which still cannot raise the error.
    """
    q = len(x)
    for k in range(len(points)):
        total = float(targets.shape[1] - weights.shape[1])
        for j in range(weights.shape[1]):
            total += weights[k, j]
        for step in range(n_steps + 1):
            for axis in range(q):
                x[axis, 0] = points[k, axis]
            costs[k] = stress_pass(x, 0, 1, targets[k], weights[k], False, space, gradient)[0]
            for axis in range(q if step < n_steps and total > 0 else 0):
                points[k, axis] -= 1.6 * gradient[axis, 0] / total
