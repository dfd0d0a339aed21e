"""The migration from format version 2, which had the present form and lacked some fields."""

import math
from typing import Any

# By kind: the fields that it has gained since, as they stand in a result that was made without them.
GAINED: dict[str, dict[str, Any]] = {
    "panel_study": {"supplementary": None, "gap_p": math.nan, "ends": ()},
    "tracking": {"trends": None, "changes": None, "measures": None, "smoothed_paths": None},
    "attribute_table": {"adjusted_means": None},
    "panel": {"about_right": None, "factors": None, "servings": None},
    "readings": {"factors": None, "mixed_assessor": None, "subgroups": ()},
    "liking": {"explained": math.nan},
    "clustering": {"latent": None, "probabilities": None, "group_test": None},
    "cluster_profiles": {"ticks": (), "people": False},
}


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """A record of version 2, and its parts, as the present version stores them."""
    parts = {
        name: [upgraded(item) for item in part] if isinstance(part, list) else upgraded(part)
        for name, part in document["parts"].items()
    }
    return document | {"values": GAINED.get(document["kind"], {}) | document["values"], "parts": parts}
