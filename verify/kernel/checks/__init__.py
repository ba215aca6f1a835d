"""Each `check(subject, witness)` returns what it has proved, as data, or raises NotShown."""
