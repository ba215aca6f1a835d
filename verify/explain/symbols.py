"""Mathematical characters by their LaTeX commands, for reading LaTeX and for writing it."""

CHARACTERS = {
    "mu": "μ", "sigma": "σ", "delta": "δ", "pi": "π", "lambda": "λ", "varepsilon": "ε",
    "varphi": "φ", "Phi": "Φ", "Lambda": "Λ", "ell": "ℓ", "le": "≤", "ge": "≥", "ne": "≠",
    "approx": "≈", "equiv": "≡", "asymp": "≍", "lesssim": "≲", "propto": "∝", "to": "→",
    "mapsto": "↦", "in": "∈", "pm": "±", "times": "×", "cdot": "·", "ast": "∗", "star": "⋆",
    "infty": "∞", "int": "∫", "sum": "Σ", "prod": "Π", "partial": "∂", "nabla": "∇", "surd": "√",
    "ldots": "…",
}  # fmt: skip
