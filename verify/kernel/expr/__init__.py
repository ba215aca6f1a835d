"""Formulas: the tree, its strict text, the table of functions, and one evaluator."""
