"""Modified Kneser-Ney and ARPA backoff as the textbook has them, in dictionaries."""

import random
from collections import Counter, defaultdict


def text(seed, sentences=300, words=40):
    """Zipfian words that depend on the one before, so that every count of counts occurs."""
    generator = random.Random(seed)
    weights = [1 / (rank + 1) ** 1.5 for rank in range(words)]
    made = []
    for _ in range(sentences):
        numbers = generator.choices(range(words), weights, k=generator.randrange(9))
        made.append(
            [f"w{(a + b // 2) % words}" for a, b in zip(numbers, [0, *numbers], strict=False)]
        )
    return made


def events(sentences, order):
    """Each token's n-gram, which is shorter near the start of a sentence."""
    for sentence in sentences:
        padded = ("<s>", *sentence, "</s>")
        for end in range(2, len(padded) + 1):
            yield padded[max(end - order, 0) : end]


class KneserNey:
    """With `parts`, lists of n-grams that may overlap, their discounted counts are added."""

    def __init__(self, grams, vocabulary, order, prune=False, parts=None):
        self.size, self.order = len(vocabulary), order
        self.totals, self.kept = Counter(), defaultdict(Counter)
        seen = _suffixes(grams)
        for part in parts or [grams]:
            counts = _adjusted(_suffixes(part), order)
            frequencies = defaultdict(Counter)
            for gram, count in counts.items():
                frequencies[len(gram)][count] += 1
            self.discounts = {length: _discounts(n) for length, n in frequencies.items()}
            for gram, count in counts.items():
                self.totals[gram[:-1]] += count
                if not (prune and seen[gram] == 1 and len(gram) > 2):
                    discount = self.discounts[len(gram)][min(count, 3) - 1]
                    self.kept[gram[:-1]][gram[-1]] += count - discount

    def probability(self, word, history):
        padded = ("<s>", *history)
        probability = 1 / self.size
        for length in range(min(self.order, len(padded) + 1)):
            context = padded[len(padded) - length :]
            if total := self.totals[context]:
                kept = self.kept[context]
                probability = (kept[word] + (total - kept.total()) * probability) / total
        return probability


def _suffixes(grams):
    return Counter(gram[start:] for gram in grams for start in range(len(gram)))


def _adjusted(raw, order):
    extensions = Counter(gram[1:] for gram in raw)
    return {g: n if len(g) == order or g[0] == "<s>" else extensions[g] for g, n in raw.items()}


def _discounts(n):
    if all(n[count] for count in (1, 2, 3, 4)):
        y = n[1] / (n[1] + 2 * n[2])
        found = 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]
        if min(found) > 0:
            return found
    return 0.5, 1.0, 1.5


def arpa_lines(content):
    """The log probability and log backoff weight of each n-gram."""
    rows = [line.split("\t") for line in content.splitlines() if "\t" in line]
    return {tuple(row[1].split()): (float(row[0]), float([*row, 0][2])) for row in rows}


def arpa_log10(lines, gram):
    if gram in lines:
        return lines[gram][0]
    return lines.get(gram[:-1], (0, 0))[1] + arpa_log10(lines, gram[1:])
