"""A quick, seeded version of benchmarks/calibration.py. Bounds allow for its few panels."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.calibration import UNDIVIDED, any_false_difference, coverage, false_move, is_split
from perceptmap.simulation.panels import Population


def rate(trial, source, n_judges, n_panels, preset="calibrated"):
    return np.mean([trial(source, n_judges, seed, preset) for seed in range(n_panels)])


def test_panels_without_segments_are_rarely_split():
    names = ["plain", "15% careless", "3-D truth", "sliders", "each sees 8 of 16"]
    assert np.mean([rate(is_split, UNDIVIDED[name], n, 10) for name in names for n in (14, 60)]) <= 0.05
    assert rate(is_split, Population(), 14, 5, "paper") == 1


def test_two_strong_segments_are_found():
    assert rate(is_split, Population(shares=(1, 1)), 30, 40) >= 0.95


@pytest.mark.parametrize(("population", "n_judges"), [(Population(), 7), (Population(noise=1.3, weighted=0.5), 20)])
def test_regions_cover(population, n_judges):
    assert 0.92 <= rate(coverage, population, n_judges, 60) <= 0.98


def test_the_papers_regions_do_not():
    assert rate(coverage, Population(), 7, 20, "paper") < 0.85


def test_tied_objects_are_rarely_told_apart():
    tied = Population(tied=(4, 3, 3))
    designs = [tied, replace(tied, shares=(1, 1), tied=(3, 2, 2)), replace(tied, seen=3), replace(tied, weighted=0.6)]
    assert np.mean([rate(any_false_difference, design, 40, 25) for design in designs]) <= 0.05
    assert rate(any_false_difference, tied, 14, 20, "paper") > 0.3


def test_waves_from_one_population_rarely_move():
    assert rate(false_move, Population(), 20, 40) <= 0.05
