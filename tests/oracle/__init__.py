"""A slow, obvious parser for tiny models, to check the real one against.

    description   a model as plain records
    enumerator    every reading of a text under a description, by brute force
    strategies    Hypothesis strategies for descriptions and for texts
    classes       a description as real classes, and real readings as the enumerator's nodes
    climbing      precedence climbing over a table of operators
    languages     random models with keys, references and hooks, and their source
    hooks         the hooks of those models
    meanings      references, hooks and calculi applied to the enumerator's trees

Only `classes` touches modelcc. A new feature takes a field in `description`, its meaning in
`enumerator`, its spelling in `classes` and a way to draw it in `strategies`.
"""
