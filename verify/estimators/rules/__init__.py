"""The shapes that a fitted rule can take. Each evaluates itself and writes itself as a formula."""
