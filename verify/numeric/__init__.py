"""Probes of a candidate marginal m under unit noise, in ball arithmetic.

With c = y²/2 + log m, a prior would make ψ(t) = exp(c(it) − c(0)) a characteristic function, and
would let m flow back under the heat equation. Each probe takes a `Polynomial`, or a prior as a
control, and either proves a failure or says "not shown".
"""

from verify.numeric.bochner import bochner, bochner_form
from verify.numeric.extension import no_extension
from verify.numeric.finding import Finding
from verify.numeric.flow import backward_flow, blow_up, flow_grid
from verify.numeric.inverse import inverse_transform, negative_density
from verify.numeric.modulus import modulus
from verify.numeric.polynomial import Polynomial
from verify.numeric.survey import PROBES, survey
