import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import perceptmap as pm
from tests.methods.clustering.planted import blobs, survey

RNG = np.random.default_rng(0)
NUMBERS = blobs()[0] * [1, 1e4, 1e-3, 1, 1, 1] + 50
NUMBERS += NUMBERS.std().to_numpy() * RNG.normal(size=NUMBERS.shape)
MIXED = NUMBERS.mask(np.eye(90, 6, dtype=bool)).assign(
    **{
        "=cmd()": RNG.choice(np.array(["=1+1", 'say "a*"', "1-5", "a?", "ab", None]), 90),
        "member": RNG.random(90) < 0.5,
        "code": RNG.integers(1, 4, 90).astype(float),
    }
)


def recalculated(fit, rows, folder, **words):
    """Columns A to C, once LibreOffice has worked out the sheet with these rows typed into it."""
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")
    fit.save(folder, figures="", **words)
    book = openpyxl.load_workbook(folder / "typing_sheet.xlsx")
    for row, answers in enumerate(rows.astype(object).to_numpy(), 2):
        for column, answer in enumerate(answers, 5):
            cell = book["Respondents"].cell(row, column, None if pd.isna(answer) else answer)
            cell.data_type = "s" if isinstance(answer, str) else cell.data_type
    book.save(folder / "typed.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    line = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "done", folder / "typed.xlsx"]
    subprocess.run(line, check=True, capture_output=True, timeout=120)
    return pd.read_excel(folder / "done" / "typed.xlsx", usecols="A:C", nrows=len(rows) + 1, engine="openpyxl")


def test_the_sheet_assigns_numbers_as_assign_does(tmp_path):
    fit = pm.cluster(pm.Table(NUMBERS, weights=pd.Series(RNG.random(90), NUMBERS.index)), n_clusters=4)
    new = pd.concat([NUMBERS, 1000 * NUMBERS[:1].add_prefix("far", axis=0)])
    faulty = NUMBERS[:2].astype(object).mask(np.eye(2, 6, dtype=bool), [[None] * 6, ["high"] * 6])
    found, expected = recalculated(fit, pd.concat([new, faulty]), tmp_path), fit.assign(new)
    assert found["Cluster"][:91].tolist() == [f"Cluster {k}" for k in expected["cluster"]]
    np.testing.assert_allclose(found["Probability"][:91].astype(float), expected["probability"], 1e-9)
    assert found["Check"].dropna().tolist() == ["OK"] * 91 + ["An answer is missing", "An answer is not a number"]
    assert found["Cluster"][91:].isna().all()


def test_the_sheet_takes_categories_and_gaps_and_keeps_text_as_text(tmp_path):
    fit, names = pm.cluster(MIXED, "kmeans", 5, scales={"code": "nominal"}), ["=2+2", "B", "C", "D", "E"]
    new = MIXED.assign(**{"=cmd()": [" AB ", "never seen", *MIXED["=cmd()"][2:]]})
    found, expected = recalculated(fit, new, tmp_path, segment_names=names)[:90], fit.assign(new)
    assert found["Cluster"].tolist() == [names[k - 1] for k in expected["cluster"]]
    np.testing.assert_allclose(found["Probability"].astype(float), expected["probability"], 1e-9)
    assert found["Check"].tolist() == ["OK", "OK, but a category is rare or new", *["OK"] * 88]
    with zipfile.ZipFile(tmp_path / "typing_sheet.xlsx") as book:
        sheets = b"".join(book.read(name) for name in book.namelist() if "worksheets" in name)
    assert not any(text in sheets for text in (b"cmd()", b"1+1", b"2+2", b">r1<"))


def test_the_sheet_gives_the_probabilities_of_latent_classes(tmp_path):
    frame = survey(150, 3, {"tick": 2, "category": 2, "rating": 2, "quantity": 2}, missing=0.2)[0]
    frame = frame.assign(member=RNG.random(150) < 0.5, code=RNG.integers(1, 4, 150), year=RNG.normal(1980, 9, 150))
    fit = pm.cluster(frame, n_clusters=3, scales={"code": "nominal"})
    new = frame[:60].assign(category0=[" A ", "never seen", *frame["category0"][2:60]])
    found, expected = recalculated(fit, new, tmp_path)[:60], fit.assign(new)
    assert expected["probability"].min() < 0.7
    assert found["Cluster"].tolist() == [f"Cluster {k}" for k in expected["cluster"]]
    np.testing.assert_allclose(found["Probability"].astype(float), expected["probability"], 1e-8)
    assert found["Check"].tolist() == ["OK", "OK, but a category is rare or new", *["OK"] * 58]


def test_the_sheet_does_not_hold_the_time_of_the_run(tmp_path):
    pm.cluster(NUMBERS, n_clusters=3).save(tmp_path, figures="")
    about = openpyxl.load_workbook(tmp_path / "typing_sheet.xlsx").properties
    assert about.created.year == about.modified.year == 1980
