"""Formulas whose verdict and prior are known by construction, and a judge of answers to them.

Nothing here shares mathematics with `verify`: marginals are written by hand, and mpmath evaluates
them. `cases.case(seed)` makes a case, and `judge.judge(seed)` asks `is_bayes` and lists the faults.
"""
