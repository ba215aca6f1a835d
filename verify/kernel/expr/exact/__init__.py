"""Exact algebra on sums of polynomial × exp(quadratic), with constants such as √0.9, π and e⁻⁸⁰⁰.

Every rewriting here is an identity, so an expression that comes out as the empty sum is zero.
The converse is never relied on: that something is *not* zero is always shown by a ball.
Sums may be complex, as cos y is (e^(iy) + e^(−iy))/2, so only a sum shown real is given a sign.
"""
