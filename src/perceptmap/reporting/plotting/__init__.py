"""Drawings, which are data, and the Matplotlib code that draws them.

Importing this package does not import Matplotlib; `plotting.render` does.
"""

from .drawings import Bars, Chart, Curve, Drawing, Heatmap, Lines, Map, Supplement, Surface, Tree

__all__ = ["Bars", "Chart", "Curve", "Drawing", "Heatmap", "Lines", "Map", "Supplement", "Surface", "Tree"]
