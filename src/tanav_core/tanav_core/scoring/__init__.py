"""Scorers: they rate candidate paths against a goal picture."""
