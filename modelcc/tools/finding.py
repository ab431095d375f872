"""Finds the sentences of a language inside free text."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from modelcc.engine.characters import Characters
from modelcc.engine.parse import Language
from modelcc.engine.resuming import next_start, sentence_ends
from modelcc.errors import ParseError
from modelcc.limits import Budget
from modelcc.readings.forest import Forest, Reading
from modelcc.text import Span

_REST_OF_WORD = re.compile(r"(?<=\w)\w+")


def find(
    language: Language, whole: Span, forest_of: Callable[[Span], Forest[Any]]
) -> Iterator[Reading[Any]]:
    """A match does not begin inside a word, unless the language skips nothing."""
    program, grammar, text = language.program, language.grammar, whole.source.text
    budget, characters = Budget(language.limits), Characters(text)
    budget.check_length(len(text))
    has_words = bool(grammar.skippings[grammar.outer_skipping].regexes)
    position = 0
    while (position := next_start(program, characters, position)) < len(text):
        if has_words and (rest := _REST_OF_WORD.match(text, position)):
            position = rest.end()
            continue
        budget.check()
        start, position = position, position + 1
        is_token = program.skip(characters, start) == start
        for end in sentence_ends(program, characters, start, budget) if is_token else ():
            try:
                reading = forest_of(whole.part(start, end)).best()
            except ParseError:  # A hook or a reference rules it out.
                continue
            yield reading
            position = end
            budget.renew()
            break
