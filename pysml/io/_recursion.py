"""Recursion on the heap, because R's objects can nest deeper than Python's call stack allows."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

Result = TypeVar("Result")
# A generator that yields another generator to call it, and is sent that generator's result.
Recursive: TypeAlias = Generator[Any, Any, Result]


def run_recursive(root: Recursive[Result]) -> Result:
    """Run `root` and the generators that it yields, and return its result."""
    stack: list[Recursive[Any]] = [root]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
    return result
