"""A result that is fitted already."""

from perceptmap.base import Result
from perceptmap.running.inputs import SavedResult
from perceptmap.running.registry import analysis
from perceptmap.running.settings import Fitting


@analysis("report", reading=SavedResult, method="Report of a saved result", question="What did a saved result say?")
class Report(Fitting):
    """Report a saved result again, turned, highlighted or as slides, without refitting."""

    def fit(self, data: Result) -> Result:
        return data
