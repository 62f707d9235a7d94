"""Judges that `judge train` makes, the shipped `builtin` one among them."""

from judge.judges.trained.judge import TrainedJudge

__all__ = ["TrainedJudge"]
