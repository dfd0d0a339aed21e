"""A result that is fitted already."""

from perceptmap.base import Result
from perceptmap.running.settings import Fitting


class Report(Fitting):
    """Report a saved result again, turned, highlighted or as slides, without refitting."""

    def fit(self, data: Result) -> Result:
        return data
