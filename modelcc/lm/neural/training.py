"""Trains the RNN's weights. This is the only module that imports PyTorch."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from modelcc.lm.arrays import Singles
from modelcc.lm.neural.batches import Batch, Layout, Text, training_batches
from modelcc.lm.progress import track

_LARGEST_BATCH = 1024
_FEWEST_BATCHES = 50
_LONGEST_GRADIENT = 1.0
_WEIGHT_DECAY = 0.05


class Network:
    """The same function as `RNN` computes, but one that can be differentiated."""

    def __init__(self, layout: Layout, weights: Mapping[str, Singles]) -> None:
        self.layout = layout
        self.weights: dict[str, Any] = {
            name: torch.tensor(array, requires_grad=True) for name, array in weights.items()
        }
        width = layout.hidden + (2 if layout.predictions == "input" else 0)
        self._lstm = torch.nn.LSTM(width, layout.hidden)

    def loss(self, batch: Batch, dropout: float = 0.0) -> Any:
        """The negative log probability of the batch."""
        features = self._features(batch, dropout)
        rows = self._layer("classes")
        total = _loss(features, rows, torch.from_numpy(batch.classes))
        # Slices would each get a gradient as large as the whole; `split` has one for all.
        counts = np.bincount(batch.classes, minlength=len(self.layout.classes)).tolist()
        words = self._layer("words").split(self.layout.classes.sizes.tolist())
        places = torch.from_numpy(batch.places).split(counts)
        for inputs, rows, targets in zip(features.split(counts), words, places, strict=True):
            if len(targets) and len(rows) > 1:
                total = total + _loss(inputs, rows, targets)
        return total

    def _features(self, batch: Batch, dropout: float) -> Any:
        """For each token: the LSTM's output, 1 for the bias, and perhaps the prediction."""
        weights, signs = self.weights, torch.from_numpy(batch.signs)
        inputs = functional.embedding(torch.from_numpy(batch.inputs), weights["words"])
        inputs, first = functional.dropout(inputs, dropout), weights["input"]
        if self.layout.predictions == "input":
            inputs, first = torch.cat([inputs, signs], 2), torch.cat([first, weights["due"]], 1)
        given = {
            "weight_ih_l0": first,
            "weight_hh_l0": weights["recurrent"],
            "bias_ih_l0": weights["bias"],
            "bias_hh_l0": torch.zeros_like(weights["bias"]),
        }
        outputs, _ = torch.func.functional_call(self._lstm, given, (inputs,))
        parts = [functional.dropout(outputs, dropout), torch.ones_like(signs[..., :1])]
        if self.layout.predictions == "output":
            parts.append(signs)
        return torch.cat(parts, 2).flatten(0, 1).index_select(0, torch.from_numpy(batch.cells))

    def _layer(self, name: str) -> Any:
        parts = [self.weights[name], self.weights[f"{name}_bias"][:, None]]
        if self.layout.predictions == "output":
            parts.append(self.weights[f"{name}_due"])
        return torch.cat(parts, 1)


def train(
    layout: Layout, text: Text, epochs: int, rate: float, dropout: float, seed: int
) -> dict[str, Singles]:
    """AdamW, with a rate that falls in a straight line to 0. It leaves PyTorch's seed as it was."""
    random = np.random.default_rng(seed)
    size = min(_LARGEST_BATCH, math.ceil(len(text.words) / _FEWEST_BATCHES))
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        network = Network(layout, _first_weights(layout, text, random))
        torch.default_generator.manual_seed(seed)
        weights = list(network.weights.values())
        optimizer = torch.optim.AdamW(weights, rate, weight_decay=_WEIGHT_DECAY, fused=True)
        for epoch in range(epochs):
            sets = training_batches(text, size, random)
            task = f"Training, pass {epoch + 1} of {epochs}"
            for done, sentences in enumerate(track(sets, task)):
                optimizer.param_groups[0]["lr"] = rate * (1 - (epoch + done / len(sets)) / epochs)
                optimizer.zero_grad()
                batch = Batch.of(text, sentences, layout.classes)
                (network.loss(batch, dropout) / size).backward()
                torch.nn.utils.clip_grad_norm_(weights, _LONGEST_GRADIENT)
                optimizer.step()
    return {name: tensor.detach().numpy() for name, tensor in network.weights.items()}


def _first_weights(layout: Layout, text: Text, random: np.random.Generator) -> dict[str, Singles]:
    """It starts near the unigram model. The predictions start with no say."""
    weights = {name: np.zeros(shape) for name, shape in layout.shapes.items()}
    for name in ("input", "recurrent", "classes", "words"):
        weights[name] = random.uniform(-1, 1, layout.shapes[name]) / math.sqrt(layout.hidden)
    classes = layout.classes
    counts = np.bincount(text.words, minlength=len(classes.of)) + 0.5
    totals = np.bincount(classes.of, counts)
    weights["classes_bias"] = np.log(totals / totals.mean())
    weights["words_bias"][classes.ranks] = np.log(counts / (totals / classes.sizes)[classes.of])
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _loss(features: Any, rows: Any, targets: Any) -> Any:
    return functional.cross_entropy(functional.linear(features, rows), targets, reduction="sum")
