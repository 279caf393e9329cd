"""Calls to Keras as values, which can be made or written out as code. Imports no Keras."""

import operator
from typing import Any


class Call:
    """A call to something in the `keras` namespace. Options that are None are left out."""

    def __init__(self, path: str, /, *arguments: Any, **options: Any) -> None:
        self.path, self.arguments = path, arguments
        self.options = {name: value for name, value in options.items() if value is not None}

    def build(self, keras: Any) -> Any:
        options = {
            name: value.build(keras) if isinstance(value, Call) else value
            for name, value in self.options.items()
        }
        return operator.attrgetter(self.path)(keras)(*self.arguments, **options)

    def __repr__(self) -> str:
        """The call as source code."""
        options = [f"{name}={value!r}" for name, value in self.options.items()]
        return f"keras.{self.path}({', '.join([*map(repr, self.arguments), *options])})"
