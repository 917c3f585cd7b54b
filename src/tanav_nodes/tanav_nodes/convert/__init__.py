"""The messages that pass between stages, to and from the core types."""
