"""Every analysis that can be run. A front offers these, and knows nothing else of them."""

from typing import NamedTuple

from . import inputs
from .analyses import clusters, group_tests, panels, preferences, saved, scaling, tables
from .settings import Fitting, Reading


class Analysis(NamedTuple):
    """What an analysis reads, and what it fits. The docstring of `fitting` says what it is for."""

    reading: type[Reading]
    fitting: type[Fitting]


ANALYSES = {
    "panel": Analysis(inputs.PanelFile, panels.Panel),
    "track": Analysis(inputs.WaveFiles, panels.Track),
    "compare": Analysis(inputs.SavedWaves, panels.Compare),
    "mds": Analysis(inputs.MatrixOrTableFile, scaling.Mds),
    "robust": Analysis(inputs.FilteredMatrixFile, scaling.Robust),
    "asymmetric": Analysis(scaling.DirectedFile, scaling.Asymmetric),
    "indscal": Analysis(inputs.PanelFile, panels.Indscal),
    "pca": Analysis(inputs.TableFile, tables.Pca),
    "polynomial": Analysis(inputs.TableFile, tables.Polynomial),
    "ca": Analysis(inputs.TableFile, tables.Correspondence),
    "unfold": Analysis(inputs.PreferenceFile, preferences.Unfold),
    "prefmap": Analysis(preferences.ProfilesAndLiking, preferences.Prefmap),
    "permanova": Analysis(inputs.MatrixOrTableFile, group_tests.Permanova),
    "dispersion": Analysis(inputs.MatrixOrTableFile, group_tests.Dispersion),
    "mantel": Analysis(group_tests.TwoFiles, group_tests.Mantel),
    "constrained": Analysis(inputs.MatrixOrTableFile, group_tests.Constrained),
    "cluster": Analysis(inputs.MatrixOrTableFile, clusters.Cluster),
    "adclus": Analysis(inputs.SimilarityFile, clusters.Adclus),
    "report": Analysis(inputs.SavedResult, saved.Report),
    "simulate robust": Analysis(inputs.NoInput, scaling.RobustSimulation),
}
