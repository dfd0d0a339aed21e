"""Metadata as people save them."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import perceptmap as pm
from tests.methods.ordination.meadows import BRAY, FILES, PLANTS, SITES
from tests.support import command

F = pm.permanova(BRAY, SITES, "Land use + pH").table["f"][:2].tolist()
TYPES = pd.DataFrame([["categorical"] * 2 + ["numeric"] * 4], ["#q2:types"], SITES.columns)
SAVED = {
    "semicolons": lambda file: SITES[::-1].to_csv(file, sep=";", decimal=","),
    "R": lambda file: SITES.rename_axis("").to_csv(file, na_rep="NA"),
    "labels last": lambda file: SITES.assign(plot=SITES.index).to_csv(file, index=False),
    "small letters": lambda file: SITES.rename(str.lower).to_csv(file),
    "slips": lambda file: SITES.assign(**{"Land use": ["grazed ", "Mown.", *SITES["Land use"][2:]]}).to_csv(file),
    "QIIME": lambda file: pd.concat([TYPES, SITES]).rename_axis("#SampleID").to_csv(file, sep="\t"),
    "graded words": lambda file: SITES.replace({"Grazed": "low", "Mown": "high", "Fertilized": "medium"}).to_csv(file),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_test(form, tmp_path):
    SAVED[form](file := tmp_path / "sites.csv")
    assert pm.permanova(BRAY, pm.read_metadata(file), "Land use + pH").table["f"][:2].tolist() == approx(F)


def test_numbers_in_a_later_column_are_labels_and_not_positions(tmp_path):
    SITES[["Farm"]].assign(Plot=np.arange(36) + 1)[::-1].to_csv(file := tmp_path / "m.csv", index=False)
    assert pm.read_metadata(file).frame.loc["1", "Farm"] == "North"


def test_a_study_of_subjects_is_no_survey(tmp_path):
    k = np.arange(12)
    data = pd.DataFrame({"sample": k + 1, "Subject": k // 2, "Status": ["case", "control"] * 6, "Weight": 60.5 + k})
    data.assign(Day=[1, 2, 99] * 4, Email=[f"p{n}@example.org" for n in k]).to_csv(tmp_path / "m.csv", index=False)
    frame = pm.read_metadata(tmp_path / "m.csv").frame
    assert frame.columns.tolist() == ["Subject", "Status", "Weight", "Day"] and frame["Day"].max() == 99


def test_na_is_missing_unless_it_may_be_a_continent():
    for names, df in ((["EU", "AS", "NA"], [2, 33, 35]), (["Wet", "Dry", "NA"], [1, 22, 23])):
        assert pm.permanova(BRAY, pd.Series(names * 12, SITES.index, name="g")).table["df"].tolist() == df


def test_data_and_metadata_in_one_workbook(tmp_path):
    with pd.ExcelWriter(book := tmp_path / "study.xlsx") as writer:
        PLANTS.to_excel(writer, sheet_name="Plants")
        SITES.to_excel(writer, sheet_name="Sites")
    start = (
        "permanova",
        book,
        "--sheet",
        "Plants",
        "--metadata",
        book,
        "--formula",
        "Land use + pH",
        "--out",
        tmp_path / "out",
    )
    assert "use --metadata-sheet Sites" in command(*start).output
    assert command(*start, "--metadata-sheet", "Sites").exit_code == 0
    assert pm.load(tmp_path / "out").table["f"][:2].tolist() == approx(F)


def test_a_table_in_mixed_units_is_standardized_unless_a_metric_is_named(tmp_path):
    soil = SITES[["Moisture", "Nitrogen", "Slope"]].assign(Calcium=np.arange(36) * 100.0)
    soil.to_csv(file := tmp_path / "soil.csv")
    for more, standardize in (([], True), (["--second-metric", "euclidean"], False)):
        command("mantel", FILES[0], file, *more, "--out", tmp_path / "out")
        assert pm.load(tmp_path / "out").r == approx(
            pm.mantel(BRAY, pm.dissimilarities(soil, standardize=standardize)).r
        )
