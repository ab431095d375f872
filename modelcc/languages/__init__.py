"""Natural languages: the general X-bar model, and each language as a `syntax` over it."""
