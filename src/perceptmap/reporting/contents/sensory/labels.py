"""Objects in sentences."""


def named(label: object) -> str:
    """A blind code such as 859 would read as a figure, so it is called an object."""
    return f"object {label}" if str(label).replace(".", "", 1).isdigit() else str(label)
