"""What comes next: prefixes, their likeliest continuations, and random sentences."""
