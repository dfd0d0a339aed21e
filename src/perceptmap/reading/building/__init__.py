"""Decoded cells to a Panel, a matrix or a Table."""
