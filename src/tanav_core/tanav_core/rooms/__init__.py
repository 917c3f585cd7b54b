"""Telling from a picture which room it shows."""
