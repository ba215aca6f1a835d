"""English and LaTeX, rendered from what the kernel has checked."""
