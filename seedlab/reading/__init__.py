"""Read files as people save them: files, sheets (cells as text), values, and then their meaning."""
