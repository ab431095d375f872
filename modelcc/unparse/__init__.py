"""From an element back to text."""
