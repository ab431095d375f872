"""Whether a text was read back as the element that it was written for."""

from collections.abc import Container
from typing import Any

from modelcc.derive.deriver import is_same
from modelcc.model.fields import CONTAINERS
from modelcc.model.tree import children, is_element, is_reference, items_of, member_names


def difference(root: Any, again: Any, brackets: Container[type]) -> str:
    """Empty if there is none but for added `brackets`.

    `==` cannot say, since it does not tell a reference's target from an equal one.
    """
    pairs, links = [(root, again)], list[tuple[Any, Any]]()
    twins: dict[int, set[int]] = {}  # By id. A tree made by hand may hold one object twice.
    while pairs:
        one, other = pairs.pop()
        if type(other) in brackets and type(one) not in brackets:
            other = children(other)[0]
        if type(one) is not type(other):
            return "is read differently"
        twins.setdefault(id(one), set()).add(id(other))
        for name in member_names(one) or ():
            mine, theirs = getattr(one, name, None), getattr(other, name, None)
            items, others = items_of(mine), items_of(theirs)
            is_alike = isinstance(mine, CONTAINERS) == isinstance(theirs, CONTAINERS)
            if not is_alike or len(items) != len(others):
                return "is read differently"
            for item, twin in zip(items, others, strict=True):
                if is_element(twin):
                    (links if is_reference(other, name, twin) else pairs).append((item, twin))
                elif not is_same(twin, item):
                    return "is read differently"
    for target, twin in links:
        if not (id(twin) in twins[id(target)] if id(target) in twins else twin == target):
            return "has a name that leads to another element"
    return ""
