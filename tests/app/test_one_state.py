"""Random work on one study in two tabs, with restarts. What is shown, stored and downloaded must always agree."""

import asyncio
import io
import random
import shutil
import tomllib
import zipfile

import numpy as np
import pandas as pd
import pytest

import perceptmap as pm
from perceptmap.app.session_registry import SessionRegistry
from perceptmap.app.study_store import StudyStore
from tests.app.test_studies import brought, ran, study_of
from tests.support import assert_same

BRANDS = ["Acme", "Bolt", "Crest", "Dash", "Echo"]
VIEWS = {
    "title": ["Spring", "Summer", None],
    "highlight": ["Acme", "Bolt", None],
    "mirror": ["x", "y", None],
    "labels": [{"Crest": "Peak"}, None],
}


def ratings(file, seed):
    index = pd.MultiIndex.from_product([range(1, 7), BRANDS], names=["judge", "brand"])
    means = np.tile(np.random.default_rng(0).integers(2, 7, (len(BRANDS), 3)), (6, 1))
    noise = np.random.default_rng(seed).integers(-1, 2, means.shape)
    pd.DataFrame(means + noise, index, ["Fun", "Cheap", "Safe"]).to_csv(file)
    return file


class Work:
    """Two tabs, and beside them a plain record of all that was done in either."""

    def __init__(self, tmp_path, seed, one_app):
        self.random, self.one_app, self.own = random.Random(seed), one_app, tmp_path / "own"
        self.own.mkdir()
        self.folder = study_of(tmp_path, ratings(self.own / "brands.csv", 0), "brands.csv")
        self.view, self.edits = {}, []
        self.asked = self.fitted = {"seed": 0, "waves": (), "drop": None}
        self.open()

    def open(self):
        first, second = (SessionRegistry(StudyStore(self.folder.path.parent), None) for _ in range(2))
        self.tabs = [(app, app.session(self.folder)) for app in (first, first if self.one_app else second)]

    async def restart(self, session):
        self.open()

    async def change_view(self, session):
        name = self.random.choice(list(VIEWS))
        self.view[name] = self.random.choice(VIEWS[name])
        session.draft.set(**{name: self.view[name]})

    async def leave_out(self, session):
        self.asked = self.asked | {"drop": None if self.asked["drop"] else ["Echo"]}
        session.draft.set(drop=self.asked["drop"])

    async def correct(self, session):
        self.asked = self.asked | {"seed": self.random.randrange(1, 10**6)}
        session.draft.use_file(brought(self.folder, ratings(self.own / "brands.csv", self.asked["seed"])))

    async def change_waves(self, session):
        if self.asked["waves"]:
            await session.inspect()
            session.remove_wave(session.draft.waves()[-1])
            self.asked = self.asked | {"waves": ()}
            return
        seed = self.random.choice([None, self.random.randrange(1, 10**6)])
        file = ratings(self.own / "later.csv", seed or 0)
        if seed is None:
            file.write_text("nothing")
        session.draft.add_wave(name := brought(self.folder, file))
        self.asked = self.asked | {"waves": (seed, name)}

    async def run(self, session):
        wrong = self.asked["waves"][:1] == (None,)
        assert bool(await ran(session)) == wrong
        self.fitted = self.fitted if wrong else self.asked

    async def undo(self, session):
        await session.reopen()
        session.undo()
        self.asked = self.fitted

    async def edit(self, session):
        page = self.folder.report / "report.html"
        if not page.read_bytes().startswith(b"mine"):
            self.edits.append(b"mine %d" % len(self.edits))
            page.write_bytes(self.edits[-1])

    async def check(self, app, session):
        shown = await session.show()
        await session.keep()
        view = {name: value for name, value in self.view.items() if value}
        assert session.draft.choices == self.folder.choices() and session.draft.choices.viewing == view
        assert session.outdated() == (self.asked != self.fitted)
        for study in (shown.study, pm.Study.load(self.folder.report)):
            assert study.viewing.of_report() == pm.Study.of("panel", file="any", **view).viewing.of_report()
            assert study.reading.drop == self.fitted["drop"]
            assert study.analysis == ("track" if self.fitted["waves"] else "panel")
        assert (self.folder.report / "result.json").read_bytes() == shown.prepared.files["result.json"]
        page = (await app.send(session.key, "report.html")).body
        assert (self.folder.report / "report.html").read_bytes() in (page, *self.edits[-1:])
        assert set(self.edits) <= {file.read_bytes() for file in self.folder.path.rglob("report.html")}
        return page

    async def check_download(self, app, session):
        """Beside the user's own files, its study.toml gives the same numbers and the same page."""
        archive = zipfile.ZipFile(io.BytesIO((await app.send(session.key, "everything.zip", download=True)).body))
        assert archive.read("report.html") == await self.check(app, session)
        assert tomllib.loads(archive.read("study.toml").decode())["reading"]["file"] in (
            "brands.csv",
            ["brands.csv", "later.csv"],
        )
        shutil.rmtree(self.own)
        archive.extractall(self.own)
        ratings(self.own / "brands.csv", self.fitted["seed"])
        for seed in self.fitted["waves"][:1]:
            ratings(self.own / "later.csv", seed)
        again = pm.Study.load(self.own).changed(xlsx=False, pptx=False, figures="")
        assert_same(pm.run(again, out=self.own / "again").result, pm.load(self.own))
        assert (self.own / "again" / "report.html").read_bytes() == archive.read("report.html")


@pytest.mark.parametrize(("seed", "one_app"), [(0, True), (1, False), (2, False)])
def test_shown_stored_and_downloaded_agree(tmp_path, seed, one_app):
    async def work():
        await user.run(user.tabs[0][1])
        actions = [user.change_view, user.run, user.change_waves] * 2
        actions += [user.leave_out, user.correct, user.undo, user.edit, user.restart]
        for _ in range(2):
            for action in user.random.sample(actions, len(actions)):
                await action(user.random.choice(user.tabs)[1])
                if user.random.random() < 0.5:  # Otherwise the next action meets a tab that has not looked.
                    await user.check(*user.random.choice(user.tabs))
        assert await user.check(*user.tabs[0]) == await user.check(*user.tabs[1])
        await user.check_download(*user.random.choice(user.tabs))

    user = Work(tmp_path, seed, one_app)
    asyncio.run(work())
