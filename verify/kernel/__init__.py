"""The trusted part: a formula's text, its enclosures, and one checker for each kind of certificate.

Everything here is exact rational or ball arithmetic. docs/certificates.md is the specification.
"""
