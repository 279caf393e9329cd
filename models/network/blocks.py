"""A network as a diagram shows it: each layer with the remedies that follow it."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.network.base import Layer
from models.words import count


@dataclass(frozen=True)
class Block:
    layers: tuple[Layer, ...]  # one layer, then any that are remedies

    @property
    def layer(self) -> Layer:
        return self.layers[0]

    @property
    def shape_text(self) -> str:
        return "×".join(f"{side:,}" for side in self.layer.shape)

    @property
    def parameters(self) -> int:
        return sum(layer.parameters for layer in self.layers)

    @property
    def remedies(self) -> list[tuple[str, str]]:
        """The key and the words of each, in the order in which they act."""
        return [each for layer in self.layers for each in layer.remedies.items()]


def blocks(layers: Sequence[Layer]) -> list[Block]:
    found: list[Block] = []
    for layer in layers:
        earlier = found.pop().layers if layer.is_remedy else ()
        found.append(Block((*earlier, layer)))
    return found


def in_words(layers: Sequence[Layer]) -> str:
    """All that the diagram shows, for a screen reader."""
    sentences = [f"A network of {count(sum(layer.parameters for layer in layers), 'parameter')}."]
    for block in blocks(layers):
        facts = [block.shape_text]
        if block.parameters:
            facts.append(count(block.parameters, "parameter"))
        facts += [words for _, words in block.remedies]
        sentences.append(f"{block.layer.label}: {', '.join(facts)}.")
    return " ".join(sentences)
