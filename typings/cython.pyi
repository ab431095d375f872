# The little of Cython's pure Python mode that the core uses. C types live in the .pxd files,
# where the Cython compiler checks them.
from typing import Any

compiled: bool

def cast(c_type: str, value: object) -> Any: ...
def sizeof(c_type: str) -> int: ...
