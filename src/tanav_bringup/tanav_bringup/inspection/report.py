"""The findings about one file, for people and for programs."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Report:
    """`lines` say in words what `facts` hold for JSON. `notes` are what is wrong."""

    kind: str
    lines: list[str]
    facts: dict[str, object]
    notes: list[str] = field(default_factory=list)

    def text(self, name: str) -> str:
        """Plain text, with control characters from the file spelt out."""
        lines = [f"{name}: a {self.kind}", *(f"  {line}" for line in self.lines)]
        lines += [f"Note: {note}" for note in self.notes] or ["Nothing wrong was found."]
        return "\n".join(map(_printable, lines))

    def result(self) -> dict[str, object]:
        """What `--json` writes."""
        return {"kind": self.kind, **self.facts, "notes": self.notes}


def _printable(line: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
