"""Navigation episodes, and how they are counted."""
