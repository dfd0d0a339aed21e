"""Multidimensional scaling (MDS): metric, nonmetric (NMDS), classical (PCoA), robust, asymmetric and INDSCAL."""
