"""GP-HSMM: segments whose classes are Gaussian processes, in a hidden semi-Markov model.

Nakamura, Nagai, Mochihashi, Kobayashi, Asoh and Kaneko, "Segmenting Continuous Motions with Hidden
Semi-Markov Models and Gaussian Processes", Frontiers in Neurorobotics 11:67, 2017. Equation and
algorithm numbers in this package are that paper's.
"""

from .fit import Fit, Span
from .model import GPHSMM
from .process import Hyperparameters, posterior

__all__ = ["GPHSMM", "Fit", "Hyperparameters", "Span", "posterior"]
