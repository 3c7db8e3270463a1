"""From Runs to a result with a sentence. Nothing here fits, draws or touches a file."""
