"""The default on real panels that had no part in choosing it. It needs R with lme4, lmerTest and shapes.

`--splits N` and `--panels N` are as in `real_panels` and `calibration`.
"""

from .calibration import any_false_difference, coverage, is_split, table, whole
from .harness import show
from .real_noise import Resampled, Shuffled, Tied
from .real_panels import gpa, mfa, of_means, row, statis

SHARED, OWN = ["carrots", "aggression", "aggression_ticks"], ["handwriting", "brains", "vertebrae"]

if __name__ == "__main__":
    show("Shared attributes", (row(name, {"PCA or CA of means": of_means}) for name in SHARED))
    show("Landmarks", (row(name, {"STATIS": statis, "MFA": mfa, "GPA": gpa}) for name in OWN))
    table("Coverage of 95% regions (%)", coverage, {name: Resampled(name) for name in SHARED + OWN}, (14, 30, 100))
    whole("Real noise without segments that gets split", is_split, {name: Shuffled(name) for name in SHARED})
    whole("Any false difference in real noise", any_false_difference, {name: Tied(name) for name in SHARED})
