"""Measure speed, and how often each method is wrong."""
