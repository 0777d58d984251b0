"""The tables of figures, and of ratios against the targets."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Unit = Literal["s", "B", "/s", "x", ""]


@dataclass(frozen=True)
class Figure:
    events: int
    table: str
    row: str
    column: str
    value: float
    unit: Unit


@dataclass(frozen=True)
class Target:
    events: int
    name: str
    value: float
    bound: float
    at_most: bool
    unit: Unit

    @property
    def is_met(self) -> bool:
        return self.value <= self.bound if self.at_most else self.value >= self.bound


def show(value: float, unit: Unit) -> str:
    if unit == "s":
        value, name = next(((value * scale, name) for scale, name in [(1, " s"), (1e3, " ms")]
                            if value * scale >= 1), (value * 1e6, " µs"))
    elif unit == "B":
        value, name = value / 1e6, " MB"
    else:
        name = unit
    digits = 0 if value >= 100 or (unit == "" and value == int(value)) else 1 if value >= 10 else 2
    return f"{value:,.{digits}f}{name}"


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    print(f"\n## {title}\n")
    for row in [rows[0], rule, *rows[1:]]:
        cells = [row[0].ljust(widths[0])] + list(map(str.rjust, row[1:], widths[1:]))
        print(f"| {' | '.join(cells)} |", flush=True)


@dataclass
class Report:
    events: int = 0  # the size that is being measured
    figures: list[Figure] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # wrong results
    printed: int = 0

    def add(self, table: str, row: str, column: str, value: float, unit: Unit = "s") -> None:
        self.figures.append(Figure(self.events, table, row, column, value, unit))

    def find(self, table: str, column: str, events: int | None = None) -> dict[str, float]:
        """One column, by row."""
        return {figure.row: figure.value for figure in self.figures
                if (figure.events, figure.table, figure.column)
                == (events or self.events, table, column)}

    def at_least(self, name: str, value: float, bound: float) -> None:
        self.targets.append(Target(self.events, name, value, bound, False, "x"))

    def at_most(self, name: str, value: float, bound: float, unit: Unit = "x") -> None:
        self.targets.append(Target(self.events, name, value, bound, True, unit))

    def print_new_figures(self) -> None:
        new, self.printed = self.figures[self.printed:], len(self.figures)
        for table in dict.fromkeys(figure.table for figure in new):
            cells = {(figure.row, figure.column): show(figure.value, figure.unit)
                     for figure in new if figure.table == table}
            columns = list(dict.fromkeys(column for _, column in cells))
            rows = [[row] + [cells.get((row, column), "") for column in columns]
                    for row in dict.fromkeys(row for row, _ in cells)]
            print_table(f"{table}, {self.events:,} events", [["", *columns], *rows])

    def print_targets(self) -> None:
        rows = [[target.name, f"{target.events:,}", show(target.value, target.unit),
                 f"{'≤' if target.at_most else '≥'} {show(target.bound, target.unit)}",
                 "met" if target.is_met else "MISSED"] for target in self.targets]
        if rows:
            print_table("Targets", [["", "events", "measured", "target", "verdict"], *rows])

    def to_json(self) -> dict[str, Any]:
        return {"figures": [asdict(figure) for figure in self.figures],
                "targets": [asdict(target) | {"met": target.is_met} for target in self.targets],
                "faults": self.faults}
