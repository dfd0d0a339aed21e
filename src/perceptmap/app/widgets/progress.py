"""A run, while it lasts."""

from nicegui import ui

from perceptmap.app.session import Job
from perceptmap.base.progress import COMPILING

from .basic import box, button, named, text


def progress(job: Job) -> None:
    """What is being done, how far it is, and Cancel."""

    def update() -> None:
        step = job.step
        label.set_text(step.label)
        count.set_text(f"{step.done / step.total:.0%}" if step.total else "")
        bar.props.set_bool("indeterminate", not step.total)
        bar.set_value(step.done / step.total if step.total else 0)
        compiling.set_text(COMPILING.label if job.compiling else "")

    with box("progress"):
        with box("spread"):
            label, count = text("", "step").props("role=status"), text("", "hint")
        bar = named(ui.linear_progress(show_value=False, size="8px"), "Progress").props("rounded instant-feedback")
        with box("spread"):
            compiling = text("", "hint")
            button("Cancel", job.cancel.set)
    update()
    ui.timer(0.15, update)
