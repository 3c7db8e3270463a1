"""The nouns: Runs, Split, metrics and seeds. Start reading at runs.py."""
