"""The rule that keeps a person's answers from being worked out of a report."""

FEWEST_PEOPLE = 5  # No smaller group, segment or cluster is reported, and no figure that rests on fewer.


def of_people(people: bool) -> dict[str, bool]:
    """The setting by which a result says that its objects are respondents, whom its report must not name."""
    return {"people": True} if people else {}
