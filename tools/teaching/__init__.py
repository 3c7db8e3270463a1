"""The instructor's kit, made from the lessons so that no number in it can go stale."""
