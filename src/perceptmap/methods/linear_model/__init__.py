"""The multivariate linear model behind PERMANOVA and constrained ordination.

`formulas` and `design` turn metadata into a design matrix, `variation` holds what is to be explained, `permutation`
tests the one against the other, and `terms` does so term by term.
"""
