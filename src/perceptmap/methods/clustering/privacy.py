"""Disclosure control: clusters of too few people are not described."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError
from perceptmap.compute import Bools, Ints


def large_clusters(codes: Ints) -> Ints:
    """Codes that count from 0 again, with -1 for those in a cluster of too few people."""
    large = np.bincount(codes[codes >= 0]) >= FEWEST_PEOPLE
    if not large.any():
        raise InputError(f"No cluster has {FEWEST_PEOPLE} people, and smaller ones are not described. Ask for fewer.")
    return np.where((codes >= 0) & large[codes], np.cumsum(large)[codes] - 1, -1)


def reportable(answers: pd.Series, codes: Ints, categorical: bool) -> pd.Series:
    """One variable, empty where too few people share a category, or too few of a cluster answered."""
    if categorical:
        cells, typed = pd.factorize(answers, use_na_sentinel=False)
        keys = np.unique([str(cell).strip().casefold() for cell in typed], return_inverse=True)[1][cells]
        answers = _where(answers, np.bincount(keys, answers.notna())[keys] >= FEWEST_PEOPLE)
    return _where(answers, np.bincount(codes, answers.notna())[codes] >= FEWEST_PEOPLE)


def _where(answers: pd.Series, kept: Bools) -> pd.Series:
    return answers if kept.all() else answers.where(kept)
