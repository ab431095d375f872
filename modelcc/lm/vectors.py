"""Short dense vectors for the rows of a sparse matrix, by truncated SVD.

It is found by randomised subspace iteration, which costs a few passes over the matrix however close
the singular values are. It is exact when the rank is within the dimensions that it carries.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from modelcc.lm.arrays import Singles
from modelcc.lm.progress import track

_SPARE_DIMENSIONS = 30
_ITERATIONS = 4
_NOISE = 1e-5


def row_vectors(matrix: Any, dimensions: int) -> Singles:
    """The left singular vectors times the singular values."""
    width = min(dimensions + _SPARE_DIMENSIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in track(range(_ITERATIONS), "Decomposing"):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    rows = (matrix @ basis).astype(np.float64)
    axes = np.linalg.eigh(rows.T @ rows).eigenvectors[:, ::-1]
    kept = rows @ axes[:, :dimensions]
    # A word at right angles to all the axes is left with rounding errors, which point anywhere.
    kept[np.linalg.norm(kept, axis=1) <= _NOISE * np.sqrt(matrix.power(2).sum(axis=1))] = 0
    vectors: Singles = kept.astype(np.float32)
    return vectors


def cosine(first: Singles, second: Singles) -> float:
    """Of two directions. Rounding must not take it past 1."""
    return float(np.clip(first @ second, -1, 1))


def unit(vectors: NDArray[np.floating[Any]]) -> Singles:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    directions: Singles = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
    return directions
