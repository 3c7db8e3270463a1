"""The teaching table, and the split and recipe that the lessons use on it."""
