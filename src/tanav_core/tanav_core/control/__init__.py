"""From a chosen path to safe commands."""
