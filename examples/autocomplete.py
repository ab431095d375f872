"""A prompt that completes keywords, and the names that earlier commands have declared.

python examples/autocomplete.py

On a terminal, Tab completes and Ctrl-D leaves. Anywhere else it plays a short session.
"""

import sys
from typing import Annotated, Literal

import modelcc
from modelcc import NEWLINE, Element, key, prefix, reference, suffix


@suffix(NEWLINE)
class Command(Element): ...


@prefix("open")
class Account(Command):
    name: Annotated[str, key]


@prefix("pay")
class Payment(Command):
    amount: int
    source: Annotated[Account, reference, prefix("from")]
    target: Annotated[Account, reference, prefix("to")]
    period: Annotated[Literal["day", "week", "month"] | None, prefix("every")]


@prefix("print")
class Statement(Command):
    account: Annotated[Account, reference]


class Session(Element):
    commands: list[Command]


# Past sessions put the usual commands first.
HISTORY = ["open a\nopen b\npay 5 from a to b\npay 9 from b to a every month\npay 1 from a to b\n"]

parser = modelcc.generate(Session).fit(HISTORY)


class Prompt:
    """The accepted lines are one `Prefix`, so a key press only costs the line being typed."""

    def __init__(self) -> None:
        self.accepted = parser.prefix()

    def completions(self, line: str) -> list[str]:
        """The ways to finish the last word of the line, likeliest first."""
        try:
            expected = self.accepted.feed(line).expected()
        except modelcc.ParseError:
            return []
        word = len(self.accepted.text) + line.rfind(" ") + 1
        return [found.text for found in expected if found.is_literal and found.start == word]

    def enter(self, line: str) -> str:
        # A prefix may use a name that is declared later, so only `parse` rejects an unknown one.
        try:
            session = parser.parse(f"{self.accepted.text}{line}\n")
        except modelcc.ParseError as error:
            return str(error)
        self.accepted = self.accepted.feed(f"{line}\n")
        return modelcc.format_tree(session.commands[-1])


def interact(prompt: Prompt) -> None:
    import readline

    def complete(word: str, index: int) -> str | None:
        found = prompt.completions(readline.get_line_buffer()[: readline.get_endidx()])
        return f"{found[index]} " if index < len(found) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" ")
    is_libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
    print("Try `open savings`, and press Tab anywhere.")
    try:
        while True:
            if (line := input("> ")).strip():
                print(prompt.enter(line))
    except (EOFError, KeyboardInterrupt):
        print()


def demonstrate(prompt: Prompt) -> None:
    for line in "open savings", "open salary", "open rent":
        print(f"> {line}\n{prompt.enter(line)}")
    payment = "pay 900 from salary to rent"
    for line in "", "p", "pay 900 ", "pay 900 from ", "pay 900 from sa", f"{payment} every ":
        print(f"> {line}<Tab>\n  {'  '.join(prompt.completions(line))}")
    for line in payment, "print savngs":
        print(f"> {line}\n{prompt.enter(line)}")


if __name__ == "__main__":
    (interact if sys.stdin.isatty() and sys.stdout.isatty() else demonstrate)(Prompt())
