"""Reports of preference maps, and the sections of a panel's report that are about liking."""
