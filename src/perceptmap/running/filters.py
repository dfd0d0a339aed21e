"""A study's filter, of which each condition is on the file of data or else on the metadata."""

from typing import Any

import perceptmap as pm
from perceptmap.base import InputError, Remedy, quoted
from perceptmap.data.metadata import restricted
from perceptmap.reading.options import called

from .analyses.clusters import Cluster
from .analyses.metadata import WithMetadata
from .inputs import Conditions, DataFile, RowsFile
from .settings import Fitting, Stored
from .study import Study


def read_filtered(study: Study) -> tuple[Any, Stored, Fitting]:
    """The data of the objects that pass the filter, the plan by which their file was read, and what fits them."""
    reading, fitting, options = study.reading, study.fitting, study.options()
    if isinstance(fitting, Cluster):
        fitting = fitting.read_like(reading)
    if not (options.get("where") and isinstance(reading, DataFile) and isinstance(fitting, WithMetadata)):
        return *reading.read_with_plan(study.plan), fitting
    if not options["metadata"] and not isinstance(reading, RowsFile):
        raise InputError("needs the metadata of a matrix.", Remedy("To filter by them", metadata=...), option="where")

    on_metadata = conditions_on_metadata(options["where"], reading, fitting) if options["metadata"] else {}
    on_data = {name: wanted for name, wanted in options["where"].items() if name not in on_metadata}
    data, plan = reading.model_copy(update={"where": on_data}).read_with_plan(study.plan)
    if not on_metadata:
        return data, plan, fitting
    fitting = fitting.filtered(on_metadata)
    if isinstance(data, tuple):  # Of two files, the first says which objects are compared.
        return (restricted(data[0], fitting.read_metadata()), data[1]), plan, fitting
    return restricted(data, fitting.read_metadata()), plan, fitting


def conditions_on_metadata(where: Conditions, reading: DataFile, fitting: WithMetadata) -> Conditions:
    """Those whose column the metadata alone have. One that neither file has is refused."""
    path, sheet = fitting.options()["metadata"], fitting.options()["metadata_sheet"]
    own = reading.columns()
    others = pm.inspect(path, expect="table", strict=False, sheet=sheet).columns["wording"].to_dict()
    if not others:
        fitting.read_metadata()  # If that is because the file cannot be read, this says why.
    conditions = {}
    for name, wanted in where.items():
        if _has(own, name):
            continue
        if _has(others, name):
            conditions[name] = wanted
        elif not any(name.casefold() in wording.casefold() for title, wording in own.items() if wording != title):
            first = f"has {quoted(own, 15)}" if own else "is a matrix"
            raise InputError(
                f"names '{name}', which is a column of neither file: {reading.file.name} {first}, and {path.name} "
                f"has {quoted(others, 30)}.",
                option="where",
            )
    return conditions


def _has(columns: dict[Any, str], name: str) -> bool:
    return bool(called(name, [*columns, *columns.values()]).any())
