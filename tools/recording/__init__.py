"""Records the real models' runs that lessons 19 to 22 analyse."""
