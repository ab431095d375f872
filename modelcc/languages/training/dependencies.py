"""Universal Dependencies trees, reshaped so that their heads are those of the X-bar model.

Punctuation leaves the tree for the gaps between words, expressions that are one token become one
node, a copula heads its clause, a name's last word heads the name, and crossing arcs are lifted.
"""

import lzma
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path

import attrs
import conllu

_CLAUSE_LEVEL = {
    *("nsubj", "csubj", "expl", "aux", "mark", "cc"),
    *("advcl", "parataxis", "discourse", "vocative", "dislocated"),
}


@attrs.define(eq=False)
class Node:
    """A word with its dependents, in the order of the text.

    `before` and `after` are the punctuation around it. Neighbours share the list between them.
    """

    index: int
    form: str
    tag: str
    relation: str
    subtype: str = ""
    features: dict[str, str] = attrs.Factory(dict)
    children: list["Node"] = attrs.Factory(list)
    before: list[str] = attrs.Factory(list)
    after: list[str] = attrs.Factory(list)

    @property
    def is_verb(self) -> bool:
        return self.tag in ("VERB", "AUX")

    @property
    def left(self) -> list["Node"]:
        return [child for child in self.children if child.index < self.index]

    @property
    def right(self) -> list["Node"]:
        return [child for child in self.children if child.index > self.index]

    @property
    def first(self) -> "Node":
        return left[0].first if (left := self.left) else self

    @property
    def last(self) -> "Node":
        return right[-1].last if (right := self.right) else self

    def having(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    def subtree(self) -> list["Node"]:
        """It and everything under it, children first."""
        return [*(node for child in self.children for node in child.subtree()), self]

    def adopt(self, children: list["Node"]) -> None:
        self.children = sorted([*self.children, *children], key=lambda child: child.index)

    def detach(self, children: list["Node"]) -> list["Node"]:
        self.children = [child for child in self.children if child not in children]
        return children


def read_treebank(path: Path) -> Iterator[conllu.TokenList]:
    """The sentences of a CoNLL-U file, which may be compressed with xz."""
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as file:
        yield from conllu.parse_incr(file)


def dependency_tree(sentence: conllu.TokenList, names: Collection[str] = ()) -> Node:
    """The reshaped tree. A run of words that is in `names` becomes one proper noun."""
    top = _read(sentence)
    _join_expressions(top, names)
    for parent in top.subtree():
        for child in list(parent.children):
            _promote_head(parent, child)
    while _lift_crossing_arc(top):
        pass
    for node in top.subtree():
        _close_coordination(node)
    return top.children[0]


def _read(sentence: conllu.TokenList) -> Node:
    """The tree, under a node that stands for no word."""
    tokens = {token["id"]: token for token in sentence if isinstance(token["id"], int)}
    parents = {token["head"] for token in tokens.values()}
    nodes = {0: Node(0, "", "", "")}
    gap: list[str] = []
    for index, token in tokens.items():
        if token["upos"] == "PUNCT" and token["head"] and index not in parents:
            gap.append(token["form"])
            continue
        relation, _, subtype = token["deprel"].partition(":")
        node = Node(index, token["form"], token["upos"], relation, subtype, token["feats"] or {})
        node.before, gap = gap, node.after
        nodes[index] = node
    for index in list(nodes)[1:]:
        nodes[tokens[index]["head"]].children.append(nodes[index])
    return nodes[0]


def _join_expressions(top: Node, names: Collection[str]) -> None:
    for node in top.subtree():
        for part in node.having("fixed", "goeswith"):
            if node.after is part.before and not part.before:
                _join(node, [node, part], node)
        for one, other in pairwise(node.having("case")):
            if one.after is other.before and not other.before and not one.children:
                _join(other, [one, other], node)
        if node.tag == "PROPN":
            _join_name(node, names)


def _join_name(head: Node, names: Collection[str]) -> None:
    parts = [c for c in head.having("compound", "amod", "flat") if not c.children]
    parts = sorted([head, *parts], key=lambda part: part.index)
    for start in range(parts.index(head) + 1):
        for end in range(len(parts), max(parts.index(head), start + 1), -1):
            run = parts[start:end]
            is_unbroken = run[-1].index - run[0].index == len(run) - 1
            if is_unbroken and " ".join(part.form for part in run) in names:
                _join(head, run, head)
                return


def _join(kept: Node, run: list[Node], parent: Node) -> None:
    kept.form = " ".join(part.form for part in run)
    kept.before, kept.after = run[0].before, run[-1].after
    for part in parent.detach([part for part in run if part is not kept]):
        kept.adopt(part.children)


def _promote_head(parent: Node, node: Node) -> None:
    if name := [part for part in node.right if part.relation == "flat"]:
        moved = [child for child in node.children if child is not name[-1]]
        node = _swap(parent, node, name[-1], moved, "flat")
    while copulas := node.having("cop"):
        copula = copulas[-1]
        moved = [child for child in node.children if _belongs_to_copula(child, copula, node)]
        node = _swap(parent, node, copula, moved, "xcomp")


def _belongs_to_copula(child: Node, copula: Node, predicate: Node) -> bool:
    if child is copula:
        return False
    if (child.index < copula.index) != (predicate.index < copula.index):
        return True
    if predicate.is_verb:
        return False
    if child.relation == "conj":
        return child.is_verb
    if child.relation in ("advmod", "obl"):
        return predicate.tag not in ("ADJ", "ADV") or child.features.get("Polarity") == "Neg"
    return child.relation in _CLAUSE_LEVEL


def _swap(parent: Node, old: Node, new: Node, moved: list[Node], relation: str) -> Node:
    """Puts a child in its parent's place, over the old head and the dependents that move."""
    parent.detach([old])
    parent.adopt(old.detach([new]))
    new.adopt([old, *old.detach(moved)])
    new.relation, new.subtype = old.relation, old.subtype
    old.relation, old.subtype = relation, ""
    return new


def _lift_crossing_arc(top: Node) -> bool:
    """Moves the dependent of the shortest non-projective arc up one level (Nivre and Nilsson)."""
    nodes = top.subtree()
    parents = {child: node for node in nodes for child in node.children}
    crossing = []
    for head in nodes:
        outside = {node.index for node in nodes} - {node.index for node in head.subtree()}
        for child in head.children:
            low, high = sorted((head.index, child.index))
            if not outside.isdisjoint(range(low, high)):
                crossing.append((high - low, child.index, child))
    if crossing:
        child = min(crossing)[2]
        parents[parents[child]].adopt(parents[child].detach([child]))
    return bool(crossing)


def _close_coordination(node: Node) -> None:
    """Gives what follows a conjunct to that conjunct, since a composite has no complements."""
    conjunct = None
    for child in node.right:
        if child.relation == "conj":
            conjunct = child
        elif conjunct:
            conjunct.adopt(node.detach([child]))
            _close_coordination(conjunct)
