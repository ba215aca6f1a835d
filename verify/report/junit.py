"""A run as a JUnit file, a test case to a claim."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.claims import Run, Status

# XML has no way to write these characters, not even escaped.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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
            SubElement(case, "failure", message=result.problem).text = claim.location
        elif result.status is Status.CITED:
            SubElement(case, "skipped", message=f"cited, not checked: {claim.source}")
        SubElement(case, "system-out").text = f"{result.status}: {claim.statement}"
    indent(root)
    return _ILLEGAL.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
