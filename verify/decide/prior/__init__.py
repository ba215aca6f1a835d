"""The prior itself: take the noise out in closed form, and find the sign of what is left."""
