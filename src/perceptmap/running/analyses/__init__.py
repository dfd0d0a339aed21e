"""The fitting settings of each analysis, and the public function that they lead to.

These modules reach methods through `pm`, which imports each when first used, so that help never waits for Numba.
"""
