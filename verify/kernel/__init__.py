"""The trusted part, in exact rational and ball arithmetic. SPECIFICATION.md specifies it."""
