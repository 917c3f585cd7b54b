"""Driving round an unknown home in order to record it."""
