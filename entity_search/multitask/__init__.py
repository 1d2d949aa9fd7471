"""Multi-task structured prediction by search (Ma et al., ACML 2017).

This package knows tasks, variables and factors, and nothing of mentions.
"""

from .architectures import ARCHITECTURES, Predictor, Recipe, learn
from .problem import Example, FeatureSpace, Problem

__all__ = ["ARCHITECTURES", "Example", "FeatureSpace", "Predictor", "Problem", "Recipe", "learn"]
