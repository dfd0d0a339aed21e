"""A panel study's methods, as a paragraph to cite."""

from ....base import counted, listed
from ....panel import PanelStudy

_DISSIMILARITY = {
    "ratings": "the Euclidean distance between their ratings on {columns} attributes",
    "checks": "the Euclidean distance between their ticks on {columns} attributes",
    "free-choice": "the Euclidean distance between their ratings on the judge's own attributes",
    "dissimilarities": "rated directly",
    "coordinates": "their distance on the judge's sheet",
    "sorting": "0 if they were sorted together and 1 if not",
}
_FITS = {
    "ordinal": "by nonmetric scaling (Kruskal 1964; {ties} approach to ties)",
    "as given": "exactly, in as many dimensions as they span",
    "pooled": "exactly, as part of a pooled fit, having too few objects for a map of their own",
    "robust": "by robust scaling",
}


def methods_paragraph(study: PanelStudy) -> str:
    """Dissimilarity, level, ties, stress, starts, bootstrap, choice of k, exclusions and seed."""
    settings, published = study.settings, study.settings["preset"] == "paper"
    kept = study.judges[study.membership.notna()]
    fits = listed(
        _FITS.get(str(fit), "by {fit} scaling").format(fit=fit, ties=settings["ties"])
        + f" for {counted(count, 'judge')}"
        for fit, count in kept["fit"].value_counts().items()
    )
    stress, ticks = kept["stress"].mean(), study.panel.kind == "checks" and not published
    sentences = [
        f"The judgements of {counted(len(study.judges), 'judge')} on {len(study.overall.coordinates)} objects were "
        "analysed by MDSvarext (Cardoso-Junior and Scarpel 2012)"
        + (", as published." if published else ", with calibrated inference."),
        f"For each judge, the dissimilarity of two objects was "
        f"{_DISSIMILARITY[study.panel.kind].format(columns=study.panel.data.shape[1])}.",
        _exclusions(study),
        f"Dissimilarities were mapped {fits}"
        + (f", each from its classical solution; stress-1 averaged {stress:.3f}." if stress >= 0 else "."),
        f"These maps served to seek segments. The maps shown are the first {settings['n_dims']} principal components "
        "of the shares of judges who ticked each attribute."
        if ticks
        else f"The maps were aligned in {settings['n_dims']} dimensions by generalized Procrustes analysis (Gower 1975)"
        + (" with scaling" if published else " at equal size")
        + ("." if study.panel.weights is None else ", with survey weights."),
        _segments(study),
        *(_published_inference(settings["n_boot"]) if published else _calibrated_inference(settings["n_boot"], ticks)),
        "Each pair was tested both on the maps and on the ratings, with Bonferroni's correction for the two."
        if study.panel.kind == "ratings" and not published
        else "",
        "Named groups were compared by a permutation test on the judges' scalar products." if study.groups else "",
        f"The random seed was {settings['seed']}.",
    ]
    return " ".join(filter(None, sentences))


def _exclusions(study: PanelStudy) -> str:
    reasons = study.judges["set_aside"][study.membership.isna()].value_counts()
    if reasons.empty:
        return (
            "Screening set no judge aside."
            if study.settings["screen"] and study.panel.kind != "checks"
            else "No judge was set aside."
        )
    return "Set aside were " + listed(f"{counted(count, 'judge')} who {why}" for why, count in reasons.items()) + "."


def _segments(study: PanelStudy) -> str:
    k, asked = len(study.segments), study.settings["segments"] != "auto"
    if study.settings["preset"] == "paper":
        choice = "fixed in advance" if asked else "chosen by connectivity, Dunn's index and the silhouette"
        return f"Judges were clustered by k-means on the aligned maps, with k = {k} {choice}."
    if asked:
        return f"Judges were divided into {k} segments, fixed in advance, by Procrustes k-means." if k > 1 else ""
    return (
        "Segments were sought by Procrustes k-means and accepted only on evidence from a sign-flip test of shared "
        f"disagreement and from the separation of the groups; {'none' if k == 1 else k} were found."
    )


def _calibrated_inference(n_boot: int, ticks: bool) -> list[str]:
    again = "mapped" if ticks else "segmented and aligned"
    regions = (
        f"The 95% confidence regions come from {n_boot:,} bootstrap samples of judges, each {again} "
        "afresh, with Hotelling's small-sample limit."
    )
    tests = (
        f"Pairs of objects were compared by Hotelling's test, with the judges {again} blind to their difference, "
        "with Holm's correction over all pairs in all maps."
    )
    return [regions if n_boot else "", tests]


def _published_inference(n_boot: int) -> list[str]:
    regions = f"The 95% regions come from {n_boot:,} bootstrap samples of the aligned maps, with a chi-squared limit."
    return [regions, "Objects were taken to differ where their regions did not overlap."] if n_boot else []
