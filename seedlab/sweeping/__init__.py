"""From a recipe, splits and seeds to Runs. Start reading at estimators.py."""
