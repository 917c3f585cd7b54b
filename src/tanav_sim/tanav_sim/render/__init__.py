"""Noise-free pictures, depth images and laser ranges of a world."""

from tanav_sim.render.renderer import Renderer

__all__ = ["Renderer"]
