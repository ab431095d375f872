"""The rows of the language models' table. Each module but `common` has `rows(data)`."""
