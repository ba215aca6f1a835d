"""Starting from a prior: its marginal, its rule and its posterior variance, in ball arithmetic."""
