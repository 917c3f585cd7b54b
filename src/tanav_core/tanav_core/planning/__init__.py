"""Candidate paths and routes over known floor."""
