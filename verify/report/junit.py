"""A run as a JUnit file, a test case to a claim."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.claims import Run, Status
from verify.explain.prose import writable


def junit(run: Run) -> str:
    results = run.results.values()
    totals = {
        "tests": str(len(results)),
        "failures": str(sum(bool(result.problem) for result in results)),
        "errors": "0",
        "skipped": str(len(run.having(Status.CITED))),
        "time": f"{run.seconds:.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="verify")
    for result in results:
        claim = result.claim
        case = SubElement(
            suite, "testcase", classname=claim.topic, name=claim.id, time=f"{result.seconds:.3f}"
        )
        if result.problem:
            body = f"{claim.statement}\n{result.problem}\n{claim.location}"
            SubElement(case, "failure", message=result.problem).text = body
        elif result.status is Status.CITED:
            SubElement(case, "skipped", message=f"cited, not checked: {claim.source}")
        SubElement(case, "system-out").text = f"{result.status}: {claim.statement}"
    indent(root)
    return writable(tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
