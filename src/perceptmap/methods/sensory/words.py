"""The words with which judges described the objects of a sorting or napping, placed on the map."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perceptmap.base import FEWEST_PEOPLE, Record

from .anova import TwoWayAnova
from .attributes import attribute_tests
from .scores import Scores, filled, positions, ratio

_MOST_WORDS = 100
_SEPARATORS = re.compile(r"[;,/|\n]|\s(?:and|&|\+)\s", re.IGNORECASE)
_GROUP_CODE = re.compile(r"\W*([a-z]|(g|gr|grp|gp|group|groupe|gruppe|grupo|c|cluster)?[\W_]*\d+)?\W*")


@dataclass(frozen=True, eq=False)
class Words(Record):
    """The words and phrases that at least five judges used, the commonest first, up to 100.

    Attributes
    ----------
    coordinates : DataFrame
        Each word at the average place of the objects that it was used for.
    shares : DataFrame
        Words by objects: the share of an object's judges who used the word for it.
    tests : DataFrame
        By word: the `judges` who used it, and Cochran's Q of its being used alike for all objects (`statistic`, `df`,
        `p`, `p_adjusted`).
    """

    coordinates: pd.DataFrame
    shares: pd.DataFrame
    tests: pd.DataFrame


def place_words(scores: Scores, words: pd.Series, coordinates: pd.DataFrame) -> Words | None:
    """From texts indexed by judge and object, and the objects' places. None if no word is common enough."""
    judges, objects = positions(scores.judges, words.index, 0), positions(scores.objects, words.index, 1)
    codes, texts = pd.factorize(words)
    phrases = [_phrases(str(text)) for text in texts]
    rows = np.flatnonzero((codes >= 0) & (judges >= 0) & (objects >= 0))
    uses = np.repeat(rows, [len(phrases[code]) for code in codes[rows]])
    said, vocabulary = pd.factorize(np.array([w for code in codes[rows] for w in phrases[code]], object), sort=True)
    users = np.bincount(np.unique(said * len(scores.judges) + judges[uses]) // len(scores.judges))
    common = np.argsort(-users, kind="stable")[: min((users >= FEWEST_PEOPLE).sum(), _MOST_WORDS)]
    if not len(common):
        return None
    seen, ranks = ~np.isnan(scores.values).all(axis=0), pd.Index(common).get_indexer(pd.Index(said))
    ticks = np.zeros((len(common) + 1, *seen.shape))
    ticks[ranks, judges[uses], objects[uses]] = 1  # Rare words land in the last place.
    names = pd.Index(vocabulary[common], name="word")
    fit = TwoWayAnova(scores._replace(values=np.where(seen, ticks[:-1], np.nan), attributes=names, ticks=True))
    points = coordinates.reindex(scores.objects).to_numpy(float)
    pulls = filled(fit.means) * ~np.isnan(points[:, 0])
    tests = attribute_tests(fit)
    tests.insert(0, "judges", users[common])
    return Words(
        pd.DataFrame(ratio(pulls @ filled(points), pulls.sum(axis=1, keepdims=True)), names, coordinates.columns),
        pd.DataFrame(fit.reported, names, scores.objects),
        tests,
    )


def _phrases(text: str) -> list[str]:
    """Phrases stay whole, since "not sweet" is no use of "sweet". A group's number or letter is no description."""
    parts = (" ".join(part.lower().split()).strip(".!? ") for part in _SEPARATORS.split(text))
    return [part for part in parts if not _GROUP_CODE.fullmatch(part)]
