"""flint has one context for the process, and each call must get the precision that it asks for."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from flint import acb, arb, ctx

from verify import is_bayes
from verify.kernel.balls import precision
from verify.numeric import Polynomial, bochner_form, flow_grid, inverse_transform, survey
from verify.priors import Cauchy, Laplace, atoms, integral

CUBIC, QUARTIC = Polynomial.perturbed(3, 0.01), Polynomial.perturbed(4, -0.01)
WIDE = acb(arb(1, 1e-60))
CALLS = [
    lambda: [finding.as_json(60) for finding in survey(QUARTIC, prec=60)],
    lambda: [finding.as_json(60) for finding in survey(CUBIC, prec=40)],
    lambda: [inverse_transform(QUARTIC, 2.48).str(60), inverse_transform(CUBIC, 1).str(60)],
    lambda: [u.str(30) for u in flow_grid(atoms(-1, 1), [0, 3], [0.25])[0]],
    lambda: bochner_form(QUARTIC, 0.4, ((1, 0), (-2, 1))).str(60),
    lambda: [ball.str(60) for ball in (*Laplace().posterior(2), *Cauchy().c_derivatives(2, 14))],
    lambda: [Cauchy().m(WIDE).str(60), Cauchy().M(1j).str(60), Laplace().posterior_variance(1)],
    lambda: integral(lambda x, _: (-x * x).exp(), 0, 1).str(60),
    lambda: is_bayes(density="(1 - exp(-y^2/2))/y^2").verdict,
]


def test_threads_give_the_answers_of_one_and_leave_the_context_as_it_was():
    before, interval, alone = (ctx.prec, ctx.cap), sys.getswitchinterval(), [f() for f in CALLS]
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            futures = [pool.submit(call) for call in CALLS * 3]
            while not all(future.done() for future in futures):
                with precision(2, 1):  # whatever is computed outside the lock gets these
                    time.sleep(1e-3)
                time.sleep(1e-4)
    finally:
        sys.setswitchinterval(interval)
    assert [future.result() for future in futures] == alone * 3
    assert (ctx.prec, ctx.cap) == before
