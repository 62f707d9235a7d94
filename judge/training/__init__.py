"""Fits a judge on labelled replies."""

from judge.training.split import hold_out
from judge.training.train import train_judge

__all__ = ["hold_out", "train_judge"]
