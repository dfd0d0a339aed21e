"""Studies on disk, the choices in them, and one tab's work, without a browser."""

import asyncio
import shutil

import pytest

import perceptmap as pm
from perceptmap.app.draft import Draft
from perceptmap.app.examples import EXAMPLES
from perceptmap.app.inspection import inspection
from perceptmap.app.offers import usual
from perceptmap.app.recipes import given_options
from perceptmap.app.session import Session
from perceptmap.app.study_store import StudyStore
from perceptmap.app.widgets.messages import _worded
from perceptmap.running.titles import title_of
from tests.support import ROOT, D, assert_same

RISKS = ROOT / "examples" / "simulated_risks.csv"
DRINKS = ROOT / "examples" / "simulated_drink_profiles.csv"


def study_of(tmp_path, source=RISKS, name="risks.csv"):
    folder, file = StudyStore(tmp_path / "studies").start(name)
    shutil.copyfile(source, file)
    return folder


def brought(folder, source, name=None):
    return folder.name_of(shutil.copyfile(source, folder.place_for(name or source.name)))


async def ran(session):
    await session.inspect()
    await (job := session.start()).ended.wait()
    return job.problem


@pytest.mark.parametrize("name", ["../../x.csv", "C:\\x.csv", "..", "", "NUL.csv", "a\0b.csv", ".hidden", "名" * 300])
def test_a_file_of_any_name_lands_in_its_own_study(tmp_path, name):
    first, second = (study_of(tmp_path, name=name) for _ in range(2))
    assert first != second and set(StudyStore(tmp_path / "studies").studies()) == {first, second}
    assert {file.parent for file in tmp_path.rglob("*") if file.is_file()} == {
        first.path,
        first.data,
        second.path,
        second.data,
    }
    assert first.file(first.choices().file).read_bytes() == RISKS.read_bytes()
    assert first.place_for(name) != first.file(first.choices().file)


@pytest.mark.parametrize(
    ("analysis", "option"), [("panel", "liking"), ("track", "file"), ("mds", "metadata"), ("report", "saved")]
)
def test_no_option_names_a_file_outside_the_study(tmp_path, monkeypatch, analysis, option):
    draft = Draft(folder := study_of(tmp_path))
    draft.choose(analysis)
    monkeypatch.chdir(tmp_path)
    (outside := tmp_path / "outside").write_bytes(RISKS.read_bytes())
    (folder.data / "link.csv").symlink_to(outside)
    for name in (str(outside), "outside", "../../../outside.csv", "link.csv"):
        draft.set(**{option: [name] if option == "file" else name})
        with pytest.raises(pm.InputError, match="has no file"):
            draft.study()
    assert StudyStore(tmp_path / "studies").find("..") is None


def test_each_analysis_keeps_its_options_and_none_ignores_how_the_file_was_read(tmp_path):
    D.to_csv(file := tmp_path / "d.csv")
    draft = Draft(folder := study_of(tmp_path, file))
    draft.choose("mds")
    draft.set(level="ordinal", similarity=False, symmetrize=True)
    draft.choose("adclus")
    assert draft.study().reading.dissimilarity
    draft.choose("asymmetric")
    with pytest.raises(pm.InputError, match="symmetrize does not apply"):
        draft.study()
    draft.choose("mds")
    assert Draft(folder).study() == pm.Study.of(
        "mds", file=folder.file("risks.csv"), level="ordinal", similarity=False, symmetrize=True
    )


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_every_example_reads_as_the_kind_that_it_is_meant_for(tmp_path, example):
    draft = Draft(study_of(tmp_path, example.path, example.path.name))
    draft.set(**example.reading)
    found = inspection(draft, None)
    assert found.problem is None and found.usual in (example.analysis, "pca", "mds")


def test_a_message_names_an_analysis_as_the_screens_do():
    said = pm.InputError("The file holds 3 matrices. Use perceptmap panel or indscal (read_panel).")
    assert _worded(said) == "The file holds 3 matrices. Use “Perceptual map” or “INDSCAL”."


def test_the_usual_analysis_goes_by_the_data():
    def of(name):
        return usual(pm.inspect(ROOT / "examples" / f"simulated_{name}.csv").apply())

    assert [*map(of, ["risks", "drink_image", "drink_profiles", "drink_ranks"])] == ["panel", "ca", "pca", "unfold"]


def test_a_change_of_view_reads_and_fits_nothing_and_a_deleted_study_stays_deleted(tmp_path):
    async def work():
        session = Session(folder := study_of(tmp_path))
        assert await ran(session) is None
        fitted = session.shown.prepared.result
        folder.file("risks.csv").write_text("no longer data")
        session.draft.set(highlight="Noise", mirror="x")
        assert (await session.show()).prepared.result is fitted and not session.outdated()
        await session.keep()
        assert pm.Study.load(folder.report).viewing.highlight == "Noise" and pm.Study.load(folder.report).plan
        assert_same(pm.load(folder.report), fitted)
        folder.delete()
        with pytest.raises(pm.InputError, match="deleted"):
            await session.keep()
        again = study_of(tmp_path)
        for late in (lambda: session.draft.set(title="Old"), folder.delete):
            with pytest.raises(pm.InputError, match="deleted"):
                late()
        assert not folder.path.exists() and again.choices().viewing == {}

    asyncio.run(work())


def test_a_view_is_the_same_whatever_was_viewed_before_it(tmp_path):
    async def work():
        session = Session(study_of(tmp_path))
        await ran(session)
        view = {"highlight": "Lead", "along": "Fatal", "labels": {"Heat": "Warmth"}, "segment_names": ["Old"]}
        for options in (view | {"mirror": "xy", "highlight": "Heat"}, {"mirror": None, "labels": None}, view):
            session.draft.set(**options)
            page = (await session.show()).prepared.files["report.html"]
        pm.run(pm.Study.of("panel", file=session.folder.file("risks.csv"), **view), out=tmp_path / "out")
        assert page == (tmp_path / "out" / "report.html").read_bytes()
        session.draft.set(drop=["Heat"], labels={"Heat": "Warmth", "Cold": "Chill"})
        assert await ran(session) is None
        assert session.draft.get("labels") == session.shown.study.viewing.labels == {"Cold": "Chill"}

    asyncio.run(work())


@pytest.mark.parametrize("restarted", [False, True])
def test_turning_the_map_clears_the_names_of_its_axes_and_says_so(tmp_path, restarted):
    async def work():
        session = Session(folder := study_of(tmp_path, DRINKS))
        session.draft.set(axis_names=["Body", ""])
        await ran(session)
        session.draft.set(title="Named")
        assert (await session.show()).study.viewing.axis_names == ["Body", ""]
        session.draft.set(mirror="x")
        shown = await (Session(folder) if restarted else session).show()
        assert [note.option for note in shown.notes] == ["axis_names"] and not shown.study.viewing.axis_names
        assert folder.choices().viewing == {"title": "Named", "mirror": "x"}

    asyncio.run(work())


def test_settings_that_were_edited_are_not_taken_for_those_of_the_result(tmp_path):
    async def work():
        await ran(Session(folder := study_of(tmp_path, DRINKS)))
        file = folder.report / "study.toml"
        file.write_text(file.read_text("utf-8") + "# A remark changes nothing.", "utf-8")
        await Session(folder).reopen()
        file.write_text(file.read_text("utf-8").replace("kaiser = true", "kaiser = false"), "utf-8")
        with pytest.raises(pm.InputError, match="has been edited"):
            await Session(folder).reopen()

    asyncio.run(work())


def test_files_go_by_their_own_names_unless_two_share_one(tmp_path):
    draft = Draft(folder := study_of(tmp_path))
    draft.use_file(brought(folder, RISKS, "risks.csv"))
    assert title_of(draft.study()) == "Risks" and given_options(draft.study(), folder) == {"file": "risks.csv"}
    draft.add_wave(brought(folder, RISKS, "risks.csv"))
    draft.move_wave("3/risks.csv")
    assert given_options(draft.study(), folder) == {"file": ["3/risks.csv", "2/risks.csv"]}


def test_a_failed_refit_keeps_the_report_and_an_edited_file_is_kept_aside(tmp_path):
    async def work():
        session = Session(folder := study_of(tmp_path))
        await ran(session)
        shown = session.shown
        session.draft.set(drop=["No such risk"])
        assert "No such risk" in (await ran(session)).text
        assert session.shown is shown and session.outdated() and Draft(folder).get("drop") == ["No such risk"]
        session.undo()
        assert session.problem is None and not session.outdated()
        for work, place in (("my own work", "edited"), ("more of it", "edited/2")):
            await session.show(with_files=True)
            await session.keep()
            for name in ("report.xlsx", "report.html"):
                (folder.report / name).write_text(work)
            session.draft.set(title=work)
            assert await ran(session) is None and pm.Study.load(folder.report).viewing.title == work
            assert f"{place}/report.xlsx" in session.shown.notes[-1] and not (folder.report / "report.xlsx").exists()
            assert {(folder.path / place / name).read_text() for name in ("report.xlsx", "report.html")} == {work}
        assert (folder.path / "edited" / "report.xlsx").read_text() == "my own work"

    asyncio.run(work())
