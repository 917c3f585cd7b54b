"""What a file holds and what is wrong with it."""

from tanav_bringup.inspection.kinds import examine

__all__ = ["examine"]
