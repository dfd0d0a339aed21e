"""A small result of every kind. `python -m tests.storage.kinds` saves those that the present format version lacks."""

import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import perceptmap as pm
from perceptmap.methods.planning.serving import design
from perceptmap.methods.planning.size import forecast
from perceptmap.simulation.panels import Population
from perceptmap.simulation.robust_study import robust_study
from perceptmap.storage import FORMAT_VERSION, dumps
from tests.support import D, P

SAVED = Path(__file__).parent / "saved"
TABLE = pd.DataFrame(np.random.default_rng(0).integers(1, 20, (12, 4)), list("abcdefghijkl"), list("wxyz"))
HALVES = [1] * 6 + [2] * 6
KNOWN = pd.DataFrame({"half": [*"AAAAAABBBBBB"], "depth": np.arange(12.0) ** 2 % 7 + 0.5}, TABLE.index)


def study(seed=1):
    panel = Population(n_objects=6, n_attributes=4, shares=(1, 1), weighted=0.2, missing=0.05).draw(12, seed)
    return pm.analyze_panel(
        replace(panel, groups=pd.DataFrame({"region": ["north", "south"] * 6})), segments=2, n_boot=20
    )


EXAMPLES = {
    "adclus": lambda: pm.adclus(10 - D, 2),
    "asymmetric_mds": lambda: pm.asymmetric_mds(D + np.triu(D) / 5),
    "constrained_mds": lambda: pm.constrained_mds(TABLE, KNOWN),
    "constrained_ordination": lambda: pm.constrained_ordination(TABLE, KNOWN, method="cca"),
    "dispersion_test": lambda: pm.dispersion_test(TABLE, HALVES),
    "mantel_test": lambda: pm.mantel(D, D**2),
    "metadata_map": lambda: pm.fit_metadata(pm.pca(TABLE), KNOWN, species=TABLE),
    "permanova": lambda: pm.permanova(TABLE, KNOWN),
    "polynomial_factors": lambda: pm.polynomial_factors(TABLE, degree=2),
    "classical_mds": lambda: pm.classical_mds(D),
    "cluster_profiles": lambda: pm.describe_clusters(pm.Table(TABLE, background=TABLE.assign(w=TABLE.w > 9)), HALVES),
    "cluster_validation": lambda: pm.validate_clusters(TABLE, HALVES),
    "clustering": lambda: pm.cluster(TABLE, "ward", 2, test=True, n_draws=19),
    "tracking": lambda: pm.compare(study(), study(2)),
    "consensus_map": lambda: study().overall,
    "correspondence": lambda: pm.correspondence(TABLE),
    "multiple_correspondence": lambda: pm.multiple_correspondence(pm.Table(TABLE > 9, background=KNOWN)),
    "discriminant": lambda: pm.discriminant(TABLE, HALVES),
    "gpa": lambda: pm.gpa([P, P**2]),
    "indscal": lambda: pm.indscal(np.array([D, D**2])),
    "mds": lambda: pm.mds(D**2, level="interval").with_vectors(P),
    "panel_study": study,
    "pca": lambda: pm.pca(TABLE, rotation="oblimin"),
    "preference_map": lambda: pm.preference_map(TABLE, (TABLE @ TABLE.T).add_prefix("J", axis=0), move={"a": "best"}),
    "procrustes": lambda: pm.procrustes(P, P**2),
    "robust_mds": lambda: pm.robust_mds(D.mask(D.iloc[0, 5] == D, 60)),
    "robust_study": lambda: robust_study(replicates=2),
    "serving_design": lambda: design(list("abcd"), 6, 3, seed=1),
    "study_size": lambda: forecast(study(), [12, 24], n_draws=10, seed=1),
    "unfolding": lambda: pm.unfold(TABLE, prefer="high"),
    "vector_model": lambda: pm.vector_model(TABLE, prefer="high"),
}

if __name__ == "__main__":
    (folder := SAVED / str(FORMAT_VERSION)).mkdir(parents=True, exist_ok=True)
    for name, make in EXAMPLES.items():
        if not (file := folder / f"{name}.json.gz").exists():
            file.write_bytes(gzip.compress(dumps(make()), mtime=0))
