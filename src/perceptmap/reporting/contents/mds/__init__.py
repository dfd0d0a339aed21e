"""Reports of multidimensional scaling."""
