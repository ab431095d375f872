"""The ways to combine words and predictions, as data: which tables each method mixes."""

from attrs import frozen

from modelcc.lm.prediction import EXPECTED, NOUN, RUNNER_UP, STATES, TAG, VERB

NOTHING, BOTH, NODES, WHOLE = 0, VERB | NOUN, STATES - 1, -1


@frozen
class Feature:
    """The word `distance` places back, or with a `mask` those bits of the parser's state there.

    The state at distance 0 is the one after the whole history.
    """

    distance: int
    mask: int | None = None


@frozen
class Split:
    """A table for each value of some bits of the state, with contexts made of `chain`.

    Attributes:
        joined: The table for a pair of predictions adds up the counts of the two one-bit splits.
    """

    by: int
    chain: tuple[Feature, ...]
    joined: bool = False


@frozen
class Method:
    """`gated` lets the weights of the splits depend on how well each knows the context."""

    splits: tuple[Split, ...]
    gated: bool = False


_Chain = tuple[Feature, ...]
_FIRST, _SECOND, _THIRD = Feature(1), Feature(2), Feature(3)

# These chains give up words before states, and some skip the nearest words, for which the state
# stands in. The plain model covers long contexts. They were chosen on development text.
_NODES = (
    (Feature(0, NODES), _FIRST, _SECOND),
    (Feature(0, NODES), Feature(1, NODES), _FIRST, Feature(2, NODES), _SECOND),
    (Feature(0, NODES), _SECOND, _THIRD),
)
_BEST = (
    (Feature(0, NODES | TAG), Feature(1, NODES | TAG), _FIRST, Feature(2, NODES | TAG), _SECOND),
    (Feature(0, NODES | EXPECTED), Feature(0, WHOLE), _SECOND, _THIRD),
    (Feature(0, EXPECTED), Feature(0, EXPECTED | RUNNER_UP), _FIRST, _SECOND),
    (Feature(0, NODES | TAG), _SECOND, _THIRD),
    (Feature(0, EXPECTED), Feature(0, WHOLE), _THIRD),
)


def methods(order: int) -> dict[str, Method]:
    words = tuple(Feature(distance) for distance in range(1, order))
    plain, verb, noun, both = (Split(by, words) for by in (NOTHING, VERB, NOUN, BOTH))
    joined = Split(BOTH, words, joined=True)
    return {
        "best": Method((plain, *_within(order, _BEST)), gated=True),
        "nodes": Method((plain, *_within(order, _NODES)), gated=True),
        "v": Method((verb,)),
        "n": Method((noun,)),
        "vn": Method((both,)),
        "1a": Method((verb, noun)),
        "1b": Method((joined,)),
        "2a": Method((plain, both)),
        "2b": Method((plain, joined)),
    }


def _within(order: int, chains: tuple[_Chain, ...]) -> list[Split]:
    """Without what lies further back than an n-gram of this order sees."""
    shortened = (tuple(f for f in chain if f.distance < order) for chain in chains)
    return [Split(NOTHING, chain) for chain in dict.fromkeys(shortened)]
