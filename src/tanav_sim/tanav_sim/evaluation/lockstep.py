"""One navigation episode in lockstep."""

from __future__ import annotations

from collections.abc import Iterator

from tanav_core.navigator import ErrorCode, Navigator, NavigatorSettings
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.scoring.scorer import Scorer, UnknownPlaceError
from tanav_sim.evaluation.counting import Run
from tanav_sim.evaluation.episodes import Episode
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage


class Attempt:
    """A robot fresh from reset, which is shown the goal's picture and nothing else."""

    def __init__(
        self, stage: Stage, scorer: Scorer, episode: Episode, kind: type[Simulator] = Simulator
    ) -> None:
        picture = stage.picture(episode.goal)
        self.simulator = kind(stage, episode.start, episode.noise_seed, episode.goal)
        self.stack = Lockstep(self.simulator, episode.noise_seed)
        self._scorer = scorer
        self._navigator = Navigator(0.0, episode.time_limit(stage.robot.drive.max_speed))
        try:
            scorer.set_goal(picture, NavigatorSettings().tolerance)
        except UnknownPlaceError as error:
            self._navigator.end(ErrorCode.UNKNOWN_PLACE, str(error))

    def steps(self) -> Iterator[float]:
        """Drive until the goal ends, yielding the time after each step."""
        while self._navigator.outcome is None:
            self.stack.step(self._choose)
            self._navigator.tick(self.simulator.now)
            yield self.simulator.now

    def finish(self) -> Run:
        """Drive to the end."""
        seconds = max(self.steps(), default=self.simulator.now)
        self.stack.come_to_rest()
        assert self._navigator.outcome is not None
        code, truth = self._navigator.outcome.code, self.simulator
        return Run(code, truth.pose, seconds, truth.driven, truth.contacts, truth.nearest_person)

    def _choose(self, candidates: Candidates) -> Plan:
        view = self.simulator.frame().image
        return self._navigator.decide(
            candidates, self._scorer.score(view, candidates.start, candidates)
        )
