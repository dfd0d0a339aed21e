"""Disclosure control: clusters of too few people are not described."""

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, InputError
from perceptmap.compute import Ints


def large_clusters(codes: Ints) -> Ints:
    """Codes that count from 0 again, with -1 for those in a cluster of too few people."""
    large = np.bincount(codes[codes >= 0]) >= FEWEST_PEOPLE
    if not large.any():
        raise InputError(f"No cluster has {FEWEST_PEOPLE} people, and smaller ones are not described. Ask for fewer.")
    return np.where((codes >= 0) & large[codes], np.cumsum(large)[codes] - 1, -1)


def reportable(answers: pd.Series, codes: Ints, categorical: bool) -> pd.Series:
    """One variable, empty where too few people share a category, or too few of a cluster answered."""
    if categorical:
        keys = answers.astype(str).str.strip().str.casefold().where(answers.notna())
        answers = answers.where(keys.map(keys.value_counts()) >= FEWEST_PEOPLE)
    return answers.where(np.bincount(codes, answers.notna())[codes] >= FEWEST_PEOPLE)
