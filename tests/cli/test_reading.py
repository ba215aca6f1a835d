import json

import pytest

TABLE = "A title\n\nlabel,y,rule\na,1,0.5\n# checked\nb,2,1\nc,3,1.5\nTotal,6,3\n"


@pytest.mark.parametrize(
    "command",
    [
        "fit - --column rule --method james-stein",
        "bayes --table -",
        "distance --table -",
        "adapt --truth - --column rule --n 100 --repetitions 2",
    ],
)
def test_every_command_accounts_for_the_lines_that_it_skips(cli, command):
    arguments = *command.split(), "--summaries", "skip"
    sentence = "Lines skipped as titles, comments or summaries: 1, 5, 8."
    assert sentence in " ".join(cli(*arguments, stdin=TABLE).stdout.split())
    printed = cli(*arguments, "--json", stdin=TABLE).stdout
    assert sentence in printed or json.loads(printed)["skipped_lines"] == [1, 5, 8]
