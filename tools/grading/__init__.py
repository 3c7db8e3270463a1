"""Issue the assignments, and mark what students hand in."""
