"""Colour schemes: one for each room, drawn from palettes that homes really use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from numpy.random import Generator

from tanav_sim.house import textures
from tanav_sim.house.textures import Colour, Material, Pattern

_T = TypeVar("_T")


def _colours(codes: str) -> tuple[Colour, ...]:
    return tuple((r, g, b) for r, g, b in map(bytes.fromhex, codes.split()))


def plain(colour: Colour) -> Material:
    """A material of one colour."""
    return Material((colour,))


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`a` with a share of `b`."""
    red, green, blue = (round(p + (q - p) * share) for p, q in zip(a, b, strict=True))
    return red, green, blue


WHITE, CHINA, BLACK, STEEL, CHROME, SOIL, SHADE, WATER = map(
    plain, _colours("f2f0ea fafbfc 1e1f22 b4b9be 8f969e 3d2c20 fff0cc c4dae4")
)
GREENS = tuple(map(plain, _colours("3f7d3a 2f6634 5c9846")))
BOLD = _colours("a8442f d49a32 2f6f73 2e4a75 5f7d4a 8a3b52 c9744a 4f86a8 6a5687 4a4f57")
CREAM: Colour = (240, 234, 220)
_WALLS = _colours("eadfc8 cfdcc6 c9dae4 ecd5c3 efe3b4 dcd5e3 e3e1da c4dcd6 ebd0cc")
_WOODS = _colours("c79c68 a87848 80553a d8b98c 96613c 6b4a35")
_STONES = _colours("d8d2c4 9da3a6 c4a488 b9c2bd 7d8287")


@dataclass(frozen=True)
class Style:
    """A room's materials, and the generator that its furniture draws from."""

    rng: Generator
    kind: str
    tint: Colour
    main: Colour
    accent: Colour
    timber: Colour
    seed: int

    def pick(self, choices: Sequence[_T]) -> _T:
        """One of `choices`, at random."""
        return choices[int(self.rng.integers(len(choices)))]

    @property
    def wood(self) -> Material:
        """The furniture's wood."""
        return Material((self.timber,), textures.grain, 0.8)

    @property
    def lacquer(self) -> Material:
        """Paint for cupboard doors."""
        return plain(mix(self.main, CREAM, 0.45))

    @property
    def upholstery(self) -> Material:
        """Cloth in the main colour."""
        return Material((mix(self.main, CREAM, 0.15),), textures.weave, 0.5)

    @property
    def cloth(self) -> Material:
        """Cloth in the accent colour."""
        return Material((mix(self.accent, CREAM, 0.15),), textures.weave, 0.5)

    @property
    def printed(self) -> Material:
        """Patterned cloth."""
        pattern = (textures.plaid, textures.blossoms, textures.stripes)[self.seed % 3]
        return Material((mix(self.main, CREAM, 0.25), CREAM), pattern, 0.45, self.seed)

    @property
    def tiling(self) -> Material:
        """Wall tiles."""
        pattern = (textures.metro, textures.tiles)[self.seed % 2]
        return Material((mix(self.accent, CHINA.colours[0], 0.55),), pattern, 0.7, self.seed)

    def picture(self, pattern: Pattern) -> Material:
        """A picture of its own, in three bold colours."""
        colours = tuple(BOLD[i] for i in self.rng.permutation(len(BOLD))[:3])
        return Material(colours, pattern, seed=int(self.rng.integers(1 << 30)))

    def walls(self) -> list[Material]:
        """Finishes for the four walls: one stands out."""
        pattern = self.pick((textures.stripes, textures.lattice, textures.blossoms))
        feature = Material((mix(self.tint, self.accent, 0.35), self.tint), pattern, 0.6, self.seed)
        others = plain(self.tint)
        if self.kind == "bathroom":
            feature = Material((mix(self.accent, self.tint, 0.4),), textures.tiles, 0.6)
            others = Material((mix(self.tint, self.accent, 0.12),), textures.tiles, 1.0)
        if self.kind == "kitchen":
            feature = plain(mix(self.tint, self.accent, 0.3))
        chosen = self.rng.integers(4)
        return [feature if index == chosen else others for index in range(4)]

    def floor(self) -> Material:
        """Tiles where it gets wet, else boards, or in some bedrooms carpet."""
        if self.kind in ("kitchen", "bathroom"):
            colours = (self.pick(_STONES), CREAM)[: self.rng.integers(1, 3)]
            return Material(colours, textures.tiles, self.rng.uniform(1.1, 1.7), self.seed)
        if self.kind == "bedroom" and self.rng.random() < 0.4:
            return Material((mix(self.pick(_STONES), self.main, 0.2),), textures.weave, 1.0)
        return Material((mix(self.pick(_WOODS), CREAM, 0.12),), textures.planks, 1.5, self.seed)


def draw_styles(kinds: Sequence[str], rng: Generator) -> list[Style]:
    """A style for each room; no two share a wall colour or a main colour."""
    tints, mains = rng.permutation(len(_WALLS)), rng.permutation(len(BOLD))
    return [
        Style(
            rng,
            kind,
            tint=_WALLS[tint],
            main=BOLD[main],
            accent=BOLD[(main + rng.integers(1, len(BOLD))) % len(BOLD)],
            timber=_WOODS[rng.integers(len(_WOODS))],
            seed=int(rng.integers(1 << 30)),
        )
        for kind, tint, main in zip(kinds, tints, mains, strict=False)
    ]
