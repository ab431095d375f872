"""Says why a text has no reading, in the user's words."""

from modelcc.engine.characters import Characters
from modelcc.engine.chart import Chart
from modelcc.engine.program import Program
from modelcc.errors import END_OF_INPUT, ParseError, found_at, quoted
from modelcc.grammar.data import LineBreak, Literal, Terminal
from modelcc.limits import Budget
from modelcc.model.records import Token
from modelcc.text import Span, printable

END_OF_LINE = "end of line"

_MOST_SHOWN, _LONGEST_WORD = 24, 80


def name_of(terminal: Terminal) -> str:
    """A literal as it is typed, and a token by its class or member."""
    match terminal:
        case Literal():
            return terminal.text
        case Token():
            return terminal.name
    return END_OF_LINE if isinstance(terminal, LineBreak) else END_OF_INPUT


def parse_error(program: Program, window: Span, budget: Budget, furthest: int) -> ParseError:
    """Look-ahead has dropped what was expected, so the text is read again without it there."""
    chart = Chart(program, Characters(window.text), budget, False, None, furthest)
    chart.run()
    return expectation_error(chart, program, window)


def expectation_error(chart: Chart, program: Program, window: Span) -> ParseError:
    """For a chart whose last set was made without look-ahead."""
    text = window.text
    offset, numbers = chart.expectations()
    if chart.misindented >= max(offset, chart.end):
        place = window.part(chart.misindented, chart.misindented)
        return ParseError(place, "this line is indented like no block around it")
    expected = [program.tables.grammar.terminals[number] for number in numbers]
    problem = f"expected {_alternatives(expected)}, found {_found(text, offset)}"
    if not expected and chart.has_met_guard:
        problem = f"expected an indented line, found {_found(text, offset)}"
    elif not expected:
        problem = "every way of going on from here has probability 0"
    if reason := _rejection(chart.scanner.rejections or {}, text, offset):
        problem += f" ({printable(reason)})"
    return ParseError(window.part(offset, offset), problem, set(map(name_of, expected)))


def _rejection(rejections: dict[int, str], text: str, offset: int) -> str | None:
    """Also from earlier in the word: "2021-02-29" is no date, but "2021" reads."""
    for start in range(offset, max(offset - _LONGEST_WORD, -1), -1):
        # A reason that says "it" is only clear at the place of the error.
        if (reason := rejections.get(start)) and (start == offset or not reason.startswith("it ")):
            return reason
        if text[start : start + 1].isspace():
            break
    return None


def _found(text: str, offset: int) -> str:
    if offset >= len(text):
        return END_OF_INPUT
    return END_OF_LINE if text[offset] in "\r\n" else quoted(found_at(text, offset))


def _alternatives(terminals: list[Terminal]) -> str:
    tokens_first = sorted(
        terminals, key=lambda found: (not isinstance(found, Token), _shown(found))
    )
    shown = list(dict.fromkeys(map(_shown, tokens_first)))
    if len(shown) > _MOST_SHOWN:
        shown[_MOST_SHOWN - 1 :] = [f"one of {len(shown) - _MOST_SHOWN + 1} more"]
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _shown(terminal: Terminal) -> str:
    if isinstance(terminal, Literal):
        return repr(terminal.text)
    if isinstance(terminal, Token) and terminal.description:
        return f"{terminal.description} ({terminal.name})"
    return name_of(terminal)
