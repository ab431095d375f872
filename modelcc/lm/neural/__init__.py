"""The maximum-entropy model and the RNN, each with or without the parser's predictions."""

from modelcc.lm.neural.maxent import MaxEnt
from modelcc.lm.neural.rnn import RNN

__all__ = ["RNN", "MaxEnt"]
