"""Least-squares scaling of one matrix: the search for the lowest stress, and the diagnosis of what it finds."""
