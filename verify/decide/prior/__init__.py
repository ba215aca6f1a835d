"""The prior itself: take the noise out of a formula in closed form, and find the sign of the rest."""
