"""`python -m modelcc`."""

from modelcc.cli import main

main()
