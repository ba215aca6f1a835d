"""The trusted part, in exact rational and ball arithmetic. docs/certificates.md specifies it."""
