"""The choices for reading, as the command line takes them."""

import json

from tests.data.samples import IDS, X, Y, csv_of
from trisjfsc.cli import main


def test_the_command_line_takes_the_choices(tmp_path, capsys):
    file, answers = tmp_path / "own.csv", [["SR"[bit] for bit in column] for column in Y.T]
    file.write_text(csv_of(item=IDS[:12] * 2, x=X[:, 0], z=X[:, 1], a=answers[0], b=answers[1]))
    options = ["--labels=-2", "--label-values", "R=1,S=0,-1=?", "--roles", "z=ignore", "--key", "item", "--json"]
    assert main(["inspect", str(file), *options]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["roles"]["z"], found["label_names"]) == (12, "ignore", ["a", "b"])
    assert main(["inspect", str(file), "--roles", "z"]) == 1
