"""The analyses, under the field's names. Each takes labelled data and gives a result, and knows nothing of reports.

`statistics`, `linear_model`, `proximity` and `procrustes` hold what several of the others use.
"""
