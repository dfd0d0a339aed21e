"""Hedonic data: mean liking, its drivers, penalty analysis, the ideal product and segments of taste.

`prefmap` is external preference mapping, on a map of the products. `unfolding` is internal: from liking alone.
"""
