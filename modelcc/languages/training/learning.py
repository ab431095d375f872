"""Trains the network with PyTorch. `modelcc.languages.network` runs the same sums on NumPy."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, relu

from modelcc.languages.features import CLUES, clues, numbered, plain
from modelcc.languages.network import ARC, CLUE, LABEL, LAYER_INPUTS, REACH, STATE, WORD, Weights
from modelcc.languages.treebank import ROOT, Tree

_DROPOUT = 0.33
_RATE = 4e-3
_BATCHES = 300  # In an epoch, so that a small treebank gets as many steps as a large one.
_LEAST_BATCH = 300  # Words.
_IGNORED = -100


class _Model(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, words: int, clues: int, tags: int, relations: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, WORD)
        self.clues = nn.EmbeddingBag(clues, CLUE, mode="sum", padding_idx=0)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.normal_(self.clues.weight, std=0.05)
        nn.init.zeros_(self.clues.weight[0])
        self.layers = nn.ModuleList(
            nn.LSTM(size, STATE, batch_first=True, bidirectional=True) for size in LAYER_INPUTS
        )
        self.tags = nn.Linear(4 * STATE, tags)
        self.roles = nn.Linear(2 * STATE, 2 * ARC + 2 * LABEL)
        self.pairing = nn.Linear(ARC, ARC)
        nn.init.zeros_(self.pairing.weight)
        self.distances = nn.Parameter(torch.zeros(2 * REACH + 1))
        self.sides = nn.Embedding(3, LABEL)
        self.relations = nn.Linear(LABEL, relations)

    def forward(self, batch: Any) -> Any:
        """The loss on rows of a word, its tag, head and relation, and its clues."""
        words, tags, heads, relations = batch[..., :4].unbind(-1)
        spelling = self.clues(batch[..., 4:].flatten(0, 1)).unflatten(0, words.shape)
        lower = _dropped(self.layers[0](_dropped(torch.cat([self.words(words), spelling], -1)))[0])
        upper = _dropped(self.layers[1](lower)[0])
        roles = _dropped(relu(self.roles(upper)), _DROPOUT / 2)
        dependent, head, labelled, labelling = roles.split([ARC, ARC, LABEL, LABEL], -1)
        places = torch.arange(words.shape[1])
        arcs = (self.pairing(dependent) @ head.transpose(1, 2)).float()
        arcs = arcs + self.distances[(places - places[:, None]).clamp(-REACH, REACH) + REACH]
        arcs = arcs.masked_fill((tags == _IGNORED)[:, None, :], -1e4)
        chosen = heads.clamp(min=0)
        pairs = labelled + labelling.gather(1, chosen[..., None].expand_as(labelling))
        labels = self.relations(torch.tanh(pairs + self.sides((chosen - places).sign() + 1)))
        guesses = self.tags(torch.cat([lower, upper], -1))
        return _loss(guesses, tags) + _loss(arcs, heads) + _loss(labels, relations)


def _loss(scores: Any, answers: Any) -> Any:
    return cross_entropy(scores.flatten(0, 1).float(), answers.flatten())


def _dropped(values: Any, rate: float = _DROPOUT) -> Any:
    """One mask for a whole sentence, which is cheaper to draw."""
    kept = torch.rand(values.shape[0], 1, values.shape[2]) > rate
    return values * (kept / (1 - rate)).to(values.dtype)


class _Examples:
    """The trees as arrays, varied so that the network depends less on what texts may lack."""

    def __init__(self, trees: Sequence[Tree], seed: int) -> None:
        tokens = [token for tree in trees for token in tree.tokens]
        counts = Counter(plain(token.form) for token in tokens)
        self.words = ["", *sorted(word for word, count in counts.items() if count > 1)]
        self.tags = sorted({token.tag for token in tokens})
        self.relations = sorted({token.relation for token in tokens})
        self._numbers = {word: number for number, word in enumerate(self.words)}
        self._forgetting = np.array([0.08 + 1 / (1 + counts[word]) for word in self.words])
        forms = Counter(token.form for token in tokens)
        # A clue counts once for each word that has it, since it is there to tell of other words.
        kinds = Counter(clue for form in forms for clue in clues(form))
        self.clues = ["", *sorted(clue for clue, count in kinds.items() if count > 1)]
        self._clue_numbers = {clue: number for number, clue in enumerate(self.clues)}
        self._overlooking = np.array([0.05 + 1 / (1 + kinds[clue]) for clue in self.clues])
        self._known: dict[str, list[int]] = {}
        self._size = max(len(tokens) // _BATCHES, _LEAST_BATCH)
        self._random, self._noise = random.Random(seed), np.random.default_rng(seed)
        self._cases = [[self._rows(t, case) for case in (str, str.lower, str.upper)] for t in trees]
        self._has_stop = [_ends_in_a_stop(tree) for tree in trees]

    def _rows(self, tree: Tree, case: Callable[[str], str]) -> Any:
        rows = []
        for index, (form, tag, head, relation, *_) in enumerate(tree.tokens):
            if (form := case(form)) not in self._known:
                self._known[form] = numbered(form, self._numbers, self._clue_numbers)
            word, *spelling = self._known[form]
            head = index if head == ROOT else head
            rows.append(
                [word, self.tags.index(tag), head, self.relations.index(relation), *spelling]
            )
        return np.array(rows)

    def _varied(self, index: int) -> Any:
        [rows] = self._random.choices(self._cases[index], [0.95, 0.03, 0.02])
        return rows[:-1] if self._has_stop[index] and self._random.random() < 0.08 else rows

    def epoch(self) -> Iterator[tuple[float, Any]]:
        """Batches of sentences of about one length, each with the share that came before it."""
        sentences = [self._varied(index) for index in range(len(self._cases))]
        sentences.sort(key=lambda rows: len(rows) + 2 * self._random.random())
        batches: list[list[Any]] = [[]]
        for rows in sentences:
            if len(batches[-1]) * len(rows) >= self._size:
                batches.append([])
            batches[-1].append(rows)
        self._random.shuffle(batches)
        return ((done / len(batches), self._padded(batch)) for done, batch in enumerate(batches))

    def _padded(self, sentences: list[Any]) -> Any:
        batch = np.zeros((len(sentences), max(map(len, sentences)), 4 + CLUES), np.int64)
        batch[..., 1:4] = _IGNORED
        for index, rows in enumerate(sentences):
            batch[index, : len(rows)] = rows
        batch[..., 0] *= self._noise.random(batch.shape[:2]) > self._forgetting[batch[..., 0]]
        spelling = batch[..., 4:]
        spelling *= self._noise.random(spelling.shape) > self._overlooking[spelling]
        return torch.from_numpy(batch)


def _ends_in_a_stop(tree: Tree) -> bool:
    last = len(tree.tokens) - 1
    is_leaf = all(token.head != last for token in tree.tokens)
    return last > 0 and is_leaf and tree.tokens[last].relation == "punct"


def learn(trees: Sequence[Tree], epochs: int, seed: int, report: Callable[[str], None]) -> Weights:
    """On one thread, so that a seed gives the same weights again on the same kind of machine."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    examples = _Examples(trees, seed)
    names = examples.words, examples.clues, examples.tags, examples.relations
    model = _Model(*map(len, names))
    optimizer = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.95), weight_decay=0.06, fused=True
    )
    has_short_floats = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for epoch in range(epochs):
        losses = []
        for share, batch in examples.epoch():
            progress = (epoch + share) / epochs
            optimizer.param_groups[0]["lr"] = _RATE * min(0.05 + 50 * progress, 1 - progress)
            with torch.autocast("cpu", torch.bfloat16, enabled=has_short_floats):
                loss = model(batch)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        report(f"epoch {epoch + 1} of {epochs}: loss {np.mean(losses):.3f}")
    arrays = {name: values.numpy() for name, values in model.state_dict().items()}
    return Weights(*names, arrays)
