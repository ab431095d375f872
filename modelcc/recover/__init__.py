"""Reading on after each error in a text."""
