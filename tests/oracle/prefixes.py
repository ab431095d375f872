"""Sentence and prefix probabilities of a grammar, by iterating their definitions.

A grammar is a list of `(head, body, probability)`. Terminals are in lower case, and `S` starts.
"""

import math
from collections import defaultdict


def random_grammar(rng):
    rules = []
    for head in "SAB":
        bodies = {rng.choice("ab")}
        bodies |= {"".join(rng.choices("SABab", k=rng.randint(0, 3))) for _ in range(3)}
        weights = [rng.randint(1, 4) + 3 * body.islower() for body in sorted(bodies)]
        rules += [(head, b, w / sum(weights)) for b, w in zip(sorted(bodies), weights, strict=True)]
    return rules


def as_pcfg(rules):
    return "\n".join(
        f"{head} -> {' '.join(repr(s) if s.islower() else s for s in body)} [{probability!r}]"
        for head, body, probability in rules
    )


def settled(rules, weight_of):
    """The least values that are the sum over their rules of `weight_of(body, values)`."""
    values = defaultdict(float)
    for _ in range(5_000):
        following = defaultdict(float)
        for head, body, probability in rules:
            following[head] += probability * weight_of(body, values)
        if all(math.isclose(v, values[head], rel_tol=1e-13) for head, v in following.items()):
            return following
        values = following
    raise ArithmeticError("the grammar is too close to critical")


class Sums:
    def __init__(self, rules):
        self.rules, self._whole, self._begun = rules, {}, {}
        self.totals = settled(rules, self._total)

    def sentence(self, text):
        return self.whole(text)["S"] / self.totals["S"]

    def prefix(self, text):
        return self.begun(text)["S"] / self.totals["S"] if text else 1.0

    def whole(self, text):
        """For each rule, the weight of its derivations of the text."""
        if text not in self._whole:

            def weight(body, values):
                return self._body(body, text, lambda t: values if t == text else self.whole(t))

            self._whole[text] = settled(self.rules, weight)
        return self._whole[text]

    def begun(self, text):
        """For each rule, the weight of its derivations that start with the text."""

        def weight(body, values):
            # By the symbol that reads the last token, and where that symbol starts.
            return sum(
                self._body(body[:index], text[:cut], self.whole)
                * (
                    symbol == text[cut:]
                    if symbol.islower()
                    else (self.begun(text[cut:]) if cut else values)[symbol]
                )
                * self._total(body[index + 1 :], self.totals)
                for index, symbol in enumerate(body)
                for cut in range(len(text))
            )

        if text not in self._begun:
            self._begun[text] = settled(self.rules, weight)
        return self._begun[text]

    def _total(self, body, values):
        return math.prod(values[symbol] for symbol in body if symbol.isupper())

    def _body(self, body, text, whole):
        if not body:
            return float(not text)
        if body[0].islower():
            return self._body(body[1:], text[1:], whole) if text[:1] == body[0] else 0.0
        return sum(
            weight * self._body(body[1:], text[cut:], whole)
            for cut in range(len(text) + 1)
            if (weight := whole(text[:cut])[body[0]])
        )
