"""Latent class analysis of ticks, categories, ratings and quantities."""

from .choice import ClassSearch, latent_classes
from .model import LatentClasses
from .search import N_STARTS
from .variables import Variables, items_of, typed

__all__ = ["N_STARTS", "ClassSearch", "LatentClasses", "Variables", "items_of", "latent_classes", "typed"]
