"""Every colour and every kind of stroke. The page's stylesheet and Plotly's figures both come from here."""

from typing import Literal, NamedTuple

Theme = Literal["light", "dark"]
Style = Literal[
    "main",
    "thin",
    "dashed",
    "main dashed",
    "guide",
    "cursor",
    "ghost",
    "thick",
    "whisker",
    "pen",
    "sketch",
    "haze",
]


class Colour(NamedTuple):
    light: str
    dark: str


class Stroke(NamedTuple):
    width: float
    """In pixels, as the dashes are."""
    dashes: tuple[int, ...] = ()
    opacity: float = 1.0


COLOURS = {
    "paper": Colour("#ffffff", "#14181f"),
    "rail": Colour("#f5f7fa", "#1c222c"),
    "ink": Colour("#1c2433", "#eef1f6"),
    "quiet": Colour("#4d586b", "#b3bccb"),
    "faint": Colour("#848ea1", "#7c8799"),
    "rule": Colour("#dfe3ea", "#333c4a"),
    "edge": Colour("#b9c0cc", "#566174"),
    "accent": Colour("#04457b", "#89c9fe"),
    "tint": Colour("#dbe8f4", "#27405c"),
    "alarm": Colour("#9f3c06", "#feb178"),
    "alarm-tint": Colour("#fff4e5", "#3a2a17"),
    "marker": Colour("#d6007f", "#ff6ec7"),
    "ordered-0": Colour("#022b5d", "#3174de"),
    "ordered-1": Colour("#04457b", "#0292fc"),
    "ordered-2": Colour("#086098", "#53aeff"),
    "ordered-3": Colour("#107db5", "#89c9fe"),
    "ordered-4": Colour("#0e9bd2", "#bbe2fe"),
    "ordered-5": Colour("#6b6b6b", "#9a9a9a"),
    "ordered-6": Colour("#c78220", "#fed6ac"),
    "ordered-7": Colour("#b45f0f", "#feb178"),
    "ordered-8": Colour("#9f3c06", "#fc8a52"),
    "ordered-9": Colour("#881103", "#e7694b"),
    "ordered-10": Colour("#5f010d", "#d04746"),
    "apart-0": Colour("#0072b2", "#56b4e9"),
    "apart-1": Colour("#d55e00", "#ff9a4d"),
    "apart-2": Colour("#00876a", "#2fd0a2"),
    "apart-3": Colour("#b8548c", "#f0a0cc"),
    "apart-4": Colour("#3b2a82", "#f0e442"),
    "apart-5": Colour("#8f7a00", "#a99bff"),
    "apart-6": Colour("#6b6b6b", "#bdbdbd"),
    "apart-7": Colour("#7a1f1f", "#ff7070"),
}
STROKES: dict[Style, Stroke] = {
    "main": Stroke(4),
    "thin": Stroke(2.5),
    "dashed": Stroke(2.5, (7, 5)),
    "main dashed": Stroke(4, (7, 5)),
    "guide": Stroke(2, (3, 4)),
    "cursor": Stroke(2),
    "ghost": Stroke(4, opacity=0.3),
    "thick": Stroke(7),
    "whisker": Stroke(2, opacity=0.6),
    "pen": Stroke(4),
    "sketch": Stroke(2.5, opacity=0.45),
    "haze": Stroke(2, opacity=0.15),
}
AREA_OPACITY = 0.22
POINT_SIZE = 9


def stylesheet() -> str:
    """The CSS of each colour, as a variable and a class, and of each stroke.

    A colour's class sets `--mark`. In a plot it sets `color`, which is quicker to work out as things move.
    """
    variables = "".join(f"--{name}:light-dark({light},{dark});" for name, (light, dark) in COLOURS.items())
    rules = [
        f":root{{{variables}}}",
        *(f".{name}:where(:not(path,g)){{--mark:var(--{name})}}" for name in COLOURS),
        *(f".{name}:is(path,g){{color:var(--{name})}}" for name in COLOURS),
        f".paths .shade{{fill-opacity:{AREA_OPACITY}}}",
        f".paths .points{{stroke-width:{POINT_SIZE}px}}",
    ]
    for style, (width, dashes, opacity) in STROKES.items():
        pattern = " ".join(map(str, dashes)) or "none"
        selector = style.replace(" ", ".")
        rules.append(
            f".paths .{selector}{{stroke-width:{width}px;stroke-dasharray:{pattern};opacity:{opacity}}}"
        )
    return "".join(rules)
