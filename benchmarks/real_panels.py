"""The default against the textbook methods on real panels: split-half error, and pairs told apart.

The peers are written here in NumPy, apart from the library. `--splits N` sets the number of splits (200).
"""

import sys

import numpy as np
from scipy.spatial import procrustes

import perceptmap as pm

from .harness import QUICK, show
from .real_noise import real_panel

SPLITS = 2 if QUICK else int(sys.argv[sys.argv.index("--splits") + 1]) if "--splits" in sys.argv else 200
SHARED = "perfume_ratings sensochoc cheese_jar tv_profiles rata_chocolate jar_liking strawberries_cata bread_cata"
OWN = "smoothies_napping wines_napping videos_napping perfume_sorting chocolate_sorting spices_sorting helm"
OWN += " gorilla_female"


def ours(cube, kind, model="auto"):
    study = pm.analyze_panel(pm.Panel.from_array(cube, kind), model=model, segments=1, n_boot=0)
    return study.overall.coordinates.to_numpy()


def of_means(cube, kind):
    """PCA of the means, or correspondence analysis of the counts."""
    table = np.nanmean(cube, axis=0)
    if kind != "checks":
        return (rows := table - table.mean(axis=0)) @ np.linalg.svd(rows)[2][:2].T
    table = table[:, table.any(axis=0)] / table.sum()
    masses, average = table.sum(axis=1, keepdims=True), table.sum(axis=0)
    rows = (table / masses - average) / np.sqrt(average)
    return rows @ np.linalg.svd(np.sqrt(masses) * rows)[2][:2].T


def products(cube, kind):
    if kind == "coordinates":
        squares = ((cube[:, :, None] - cube[:, None]) ** 2).sum(axis=3)
    else:
        squares = 1.0 * (cube != cube.transpose(0, 2, 1)) if kind == "sorting" else cube**2
    centring = np.eye(cube.shape[1]) - 1 / cube.shape[1]
    return -centring @ squares @ centring / 2


def axes(matrices, count=2):
    values, vectors = np.linalg.eigh(matrices)
    return (vectors * np.sqrt(values.clip(0))[..., None, :])[..., -count:]


def mfa(cube, kind):
    own = products(cube, kind)
    return axes((own / np.linalg.eigvalsh(own)[:, -1:, None]).sum(axis=0))


def statis(cube, kind):
    own = products(cube, kind)
    flat = (own / np.linalg.norm(own, axis=(1, 2), keepdims=True)).reshape(len(own), -1)
    return axes((np.abs(np.linalg.eigh(flat @ flat.T)[1][:, -1]) @ flat).reshape(own.shape[1:]))


def gpa(cube, kind):
    """With scaling, in all of the judges' dimensions."""
    maps = axes(products(cube, kind), 2 if kind == "coordinates" else cube.shape[1])
    maps /= np.linalg.norm(maps, axis=(1, 2), keepdims=True)
    mean = axes((maps @ maps.transpose(0, 2, 1)).mean(axis=0), maps.shape[2])
    for _ in range(100):
        left, fits, right = np.linalg.svd(maps.transpose(0, 2, 1) @ mean)
        mean = (fits.sum(axis=1)[:, None, None] * maps @ left @ right).mean(axis=0)
        mean /= np.linalg.norm(mean)
    return axes(mean @ mean.T)


def split_half(name, methods):
    """The mean squared Procrustes distance between the maps of two disjoint halves of the judges."""
    panel, rng = real_panel(name), np.random.default_rng(500_000)
    cube, half = panel.cube(), len(panel.judges) // 2
    splits = [rng.permutation(len(cube))[: 2 * half].reshape(2, half) for _ in range(SPLITS)]
    return {
        label: np.mean([procrustes(*(method(cube[side], panel.kind) for side in split))[2] for split in splits])
        for label, method in methods.items()
    }


def row(name, methods):
    study = pm.analyze_panel(real_panel(name), n_boot=0)
    tests = study.overall.pair_tests
    about = {"panel": name, "judges": len(study.roster), "set aside": study.membership.isna().sum()}
    about |= {
        "model": study.settings["model"],
        "pairs told apart": f"{(tests.p_adjusted <= 0.05).sum()} of {len(tests)}",
    }
    return about | split_half(name, {"default": ours} | methods)


if __name__ == "__main__":
    show("Shared attributes", (row(name, {"PCA or CA of means": of_means}) for name in SHARED.split()))
    rows = [row(name, {"STATIS": statis, "MFA": mfa, "GPA": gpa}) for name in OWN.split()]
    means = {key: np.mean([own[key] for own in rows]) for key in ("default", "STATIS", "MFA", "GPA")}
    show("Other kinds", [*rows, dict.fromkeys(rows[0], "") | {"panel": "mean"} | means])
