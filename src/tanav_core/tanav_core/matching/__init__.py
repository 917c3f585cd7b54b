"""Scan matching: a `View` is placed in a `Field` by `refine`, `search` or `locate`."""

from tanav_core.matching.field import Field, Match, Spread
from tanav_core.matching.search import locate, search
from tanav_core.matching.surfaces import View

__all__ = ["Field", "Match", "Spread", "View", "locate", "search"]
