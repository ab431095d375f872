"""Coverage, accuracy and speed of the English parser on a treebank, from raw text.

    python benchmarks/english_coverage.py en_ewt-dev.conllu [--max-words 15] [--verbless]

Tags are universal tags, with auxiliaries counted as verbs and negations as adverbs. Heads are
compared with the tree as training reshapes it, without punctuation, so that figure is not a
standard attachment score. Every word of a sentence without a reading counts as wrong.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import attrs
import conllu

import modelcc
from modelcc import span
from modelcc.languages import english, xbar
from modelcc.languages.english.spelling import normalize_entry
from modelcc.languages.parameters import Parameters
from modelcc.languages.training.dependencies import dependency_tree, read_treebank

CLASSES_OF_TAG = {
    "NOUN": "CommonNoun",
    "PROPN": "ProperNoun",
    "PRON": "Pronoun PossessivePronoun",
    "NUM": "Numeral",
    "DET": "Determiner Predeterminer",
    "PART": "PossessiveMarker InfinitiveMarker",
    "VERB": "Verb Auxiliary",
    "ADJ": "Adjective",
    "ADV": "Adverb",
    "INTJ": "Interjection",
    "ADP": "AdnominalPreposition ObliquePreposition Particle",
    "CCONJ": "Conjunction",
    "SCONJ": "Subordinator",
    "PUNCT": "Punctuation",
}
TAGS = {name: tag for tag, names in CLASSES_OF_TAG.items() for name in names.split()}
# An element's head is in the first of these members that it has.
HEAD_MEMBERS = [
    *("noun", "verb", "adjective", "adverb", "head", "predicate", "clause"),
    *("complement", "owner", "conjuncts", "complements"),
]


def gold_words(sentence: conllu.TokenList) -> list[conllu.Token]:
    return [token for token in sentence if isinstance(token["id"], int)]


def gold_tag(word: conllu.Token) -> str:
    if word["upos"] == "PART" and word["deprel"] == "advmod":
        return "ADV"
    return "VERB" if word["upos"] == "AUX" else word["upos"]


def offsets(sentence: conllu.TokenList) -> dict[int, int]:
    """Where each word starts in the raw text."""
    starts, end = {}, 0
    for word in gold_words(sentence):
        start = sentence.metadata["text"].find(word["form"], end)
        starts[word["id"]] = max(start, end)
        if start >= 0:
            end = start + len(word["form"])
    return starts


def members(element: modelcc.Element, *names: str) -> Iterator[modelcc.Element]:
    for name in names:
        value = getattr(element, name, None)
        yield from filter(None, value if isinstance(value, list) else [value])


def head_word(element: modelcc.Element) -> modelcc.Element:
    while not isinstance(element, xbar.Word):
        element = next(members(element, *HEAD_MEMBERS))
    return element


def arcs(root: xbar.Sentence) -> set[tuple[int, int]]:
    """The offsets of each head and its dependent, with -1 above the root."""
    found = {(-1, span(head_word(root)).start)}
    for element in modelcc.walk(root):
        if isinstance(element, xbar.Word):
            continue
        for child in members(element, *attrs.fields_dict(type(element))):
            is_joining = isinstance(element, xbar.Composite) and child is element.conjunction
            head = head_word(element.conjuncts[-1] if is_joining else element)
            found.add((span(head).start, span(head_word(child)).start))
    return found


def score(sentence: conllu.TokenList, root: xbar.Sentence) -> Counter[str]:
    """Compares each word of the treebank with the token that covers its first character."""
    words = [element for element in modelcc.walk(root) if isinstance(element, xbar.Word)]
    covering = {at: word for word in words for at in range(span(word).start, span(word).end)}
    tokens = {index: covering.get(at, words[0]) for index, at in offsets(sentence).items()}
    starts = {index: span(token).start for index, token in tokens.items()}
    tree, found = dependency_tree(sentence), arcs(root)
    gold = [(starts[n.index], starts[c.index]) for n in tree.subtree() for c in n.children]
    # Two words that were read as one token are taken to be attached to each other.
    heads = sum(arc in found or arc[0] == arc[1] for arc in [(-1, starts[tree.index]), *gold])
    tags = sum(TAGS[type(tokens[w["id"]]).__name__] == gold_tag(w) for w in gold_words(sentence))
    return Counter(read=1, clauses=isinstance(root.clause, xbar.Clause), tags=tags, heads=heads)


def baseline(sentence: conllu.TokenList, entries: dict[str, dict[str, float]]) -> int:
    """How many words their commonest tag gets right, given the treebank's own tokens."""
    right = 0
    for word in gold_words(sentence):
        form = normalize_entry(word["form"])
        unknown = {"ProperNoun" if form[0].isupper() else "CommonNoun": 1.0}
        tags: Counter[str] = Counter()
        for name, count in (entries.get(form) or entries.get(form.lower(), unknown)).items():
            tags[TAGS[name]] += count
        right += tags.most_common(1)[0][0] == gold_tag(word)
    return right


def measure(sentences: list[conllu.TokenList]) -> Counter[str]:
    parser, entries = english.parser(), Parameters.load(english.PARAMETERS).words
    totals: Counter[str] = Counter()
    for sentence in sentences:
        started = time.process_time()
        try:
            root = parser.parse(sentence.metadata["text"])
        except (modelcc.ParseError, modelcc.LimitError):
            root = None
        totals.update(seconds=time.process_time() - started, words=len(gold_words(sentence)))
        totals.update(baseline=baseline(sentence, entries))
        totals.update(arcs=len(dependency_tree(sentence).subtree()))
        if root is not None:
            totals.update(score(sentence, root))
    return totals


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    command.add_argument("treebank", type=Path)
    command.add_argument("--max-words", type=int, default=15, help="punctuation included")
    command.add_argument("--verbless", action="store_true", help="also sentences with no verb")
    options = command.parse_args()
    sentences = [
        sentence
        for sentence in read_treebank(options.treebank)
        if len(words := gold_words(sentence)) <= options.max_words
        if options.verbless or "VERB" in map(gold_tag, words)
    ]
    if not sentences:
        command.error("no sentence of the treebank is selected")
    totals = measure(sentences)
    print(f"sentences             {len(sentences):,} ({totals['words']:,} words)")
    print(f"with a reading        {totals['read'] / len(sentences):.1%}")
    print(f"best is a clause      {totals['clauses'] / len(sentences):.1%}")
    print(f"tags right            {totals['tags'] / totals['words']:.1%}")
    print(f"commonest tag right   {totals['baseline'] / totals['words']:.1%}")
    print(f"heads right           {totals['heads'] / totals['arcs']:.1%}")
    print(f"words a second        {totals['words'] / totals['seconds']:,.0f}")


if __name__ == "__main__":
    main()
