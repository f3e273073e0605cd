"""RBF support vector machines: one model type, two engines."""

from artiscope.svm.model import Model
from artiscope.svm.training import train

__all__ = ["Model", "train"]
