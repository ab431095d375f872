"""More ways to use a parser: finding, recovering, unparsing, checking, and many texts at once."""
