"""Natural languages, each a `syntax` over the general model in `xbar`."""

BUNDLED = ("english", "spanish", "portuguese", "french", "italian", "german")
