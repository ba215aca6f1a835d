"""HTML and figures, drawn from results alone."""
