"""The one checker of signs: `proof` follows the exact rules, and `cells` is the numerical one."""
