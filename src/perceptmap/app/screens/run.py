"""Step 4: run."""

from perceptmap.app.study_store import shown_name
from perceptmap.app.widgets.basic import box, button, card, heading, link, text
from perceptmap.app.widgets.form import Form
from perceptmap.app.widgets.messages import message
from perceptmap.app.widgets.progress import progress
from perceptmap.running import ANALYSES

from .frame import Visit


async def screen(visit: Visit) -> None:
    """Progress while it lasts, and then the report, or why there is none."""
    session = visit.session
    unseen = session.job is not None and not session.job.seen  # Another tab may see its end first.
    await session.inspect()
    heading(
        ANALYSES[session.draft.analysis].question,
        f"{ANALYSES[session.draft.analysis].method} · {shown_name(session.draft.choices.file)}".strip(" ·"),
    )
    with card():
        body = box("stack")

    async def again() -> None:
        session.start()
        await follow()

    async def follow() -> None:
        if (job := session.job) and (session.running or unseen):
            with body.clear():
                progress(job)
            await job.ended.wait()
            if body.is_deleted:
                return None
            if job is not session.job:  # Another tab has started a run in its place.
                return await follow()
            job.seen = True
            if not job.problem and not job.cancel.is_set():
                with body:
                    return visit.go("explore")
        with body.clear():
            if problem := session.problem:
                # A button of the message settles the matter. What is typed may be one of several things.
                message(problem, Form(session, lambda: None if session.job is not job else again()), with_control=True)
                text("Your choices are kept.", "hint")
            elif job and job.cancel.is_set():
                text("Cancelled. Nothing was changed, and your choices are kept.").props("role=status")
            else:
                text("This study has been run. You can run it again." if session.folder.finished() else "All is set.")
            with box("actions"):
                if session.draft.choices.file:
                    link("Check the file", visit.address("check"))
                link("Change the options", visit.address("choose"))
                ran = session.folder.finished() and not (problem or (job and job.cancel.is_set()))
                button("Run again" if job or ran else "Run", again, "plain" if ran else "main", "play_arrow")
                if ran:
                    link("See the report", visit.address("explore"), "main")

    await follow()
