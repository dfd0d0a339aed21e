"""k-means, in the three shapes in which the methods need it.

`hartigan` takes one long table to a partition that no transfer of a row improves. `small_tables` fits a null
distribution or a bootstrap of narrow tables with gaps. `reweighted` fits one wide table under many weightings.
"""
