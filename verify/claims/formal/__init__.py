"""Theorems in Coq that claims name: their text, their compilation, and the axioms they rest on."""
