"""The finished episodes of an evaluation, kept on disk so that it can be taken up again."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from tanav_core.errors import InputError
from tanav_core.outputs import write_file
from tanav_sim.evaluation.counting import Result


class Journal:
    """`results` begins with what the file holds of the same `trial`. No path keeps nothing."""

    def __init__(self, path: Path | None, trial: Mapping[str, object]) -> None:
        self._path = path
        self._trial = {name: str(value) for name, value in trial.items()}
        self.results = self._read(path) if path and path.exists() else []
        self._write()

    def add(self, result: Result) -> None:
        """Keep one more episode."""
        self.results.append(result)
        self._write()

    def _read(self, path: Path) -> list[Result]:
        try:
            content = json.loads(path.read_bytes())
            trial, results = dict(content["trial"]), [Result(**r) for r in content["results"]]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not the journal of an evaluation.") from error
        for name, value in self._trial.items():
            if trial.get(name) != value:
                raise InputError(f"{path} was begun with {name} {trial.get(name)}, not {value}.")
        return results

    def _write(self) -> None:
        if self._path:
            content = {"trial": self._trial, "results": [asdict(r) for r in self.results]}
            write_file(self._path, json.dumps(content, indent=2).encode(), overwrite=True)
