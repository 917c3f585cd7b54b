"""The evaluator's ground truth: where a robot's body fits, and how far apart places are."""

from tanav_sim.floor.floor import Floor

__all__ = ["Floor"]
