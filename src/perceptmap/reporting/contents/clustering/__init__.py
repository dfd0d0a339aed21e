"""Reports of cluster analyses."""
