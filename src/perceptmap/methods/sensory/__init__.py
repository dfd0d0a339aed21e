"""Descriptive analysis of a panel: ANOVA and CATA tests of attributes, panel performance, awareness, free comments."""
