"""From a result to a picture."""
