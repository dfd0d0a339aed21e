"""Reports of metadata on a map, of tests of groups and matrices, and of constrained maps."""
