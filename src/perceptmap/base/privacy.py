"""The rule that keeps a person's answers from being worked out of a report."""

FEWEST_PEOPLE = 5  # No smaller group, segment or cluster is reported, and no figure that rests on fewer.
