"""The multivariate linear model behind PERMANOVA and constrained ordination.

`metadata` makes a `design` from `formulas`, `dates` and `nesting`, and `variation` holds what is to be explained.
`mixed` sets each part of the design against its own error, which `interactions` may have to find. `permutation` tests
it there, allowing for `sphericity`, and `terms` and `axes` make tables of such tests.
"""
