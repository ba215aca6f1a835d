# Copy to .github/workflows/claims.yml, and fill in the one BLANK. The formulas are examples.
name: claims
on: [push, pull_request]

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # BLANK: the git URL of your copy of tweedie-verify.
      - run: pip install "tweedie-verify @ git+BLANK"
      - name: The claims hold, and their checks can fail
        run: verify run $(grep -rlE --include='*.py' '^@(claim|refuted)\(' .) --mutants --junit claims.xml
      - name: The rule that we ship is Bayes
        run: verify bayes --rule "2 tanh(2y)" --expect bayes
      - name: The rival is not
        run: verify bayes --rule "y - 2y/(1 + y^2)" --expect not-bayes --certificate rival.json
      - run: verify recheck rival.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: |
            claims.xml
            rival.json
