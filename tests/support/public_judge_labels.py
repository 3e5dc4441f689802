"""The LLMJudge benchmark's files as two tables: every judge's grades, and people's."""

import csv


def write_tables(source, folder, judges="*"):
    files = sorted(path for name in judges for path in (source / "judges").glob(f"{name}.txt"))
    verdicts = [[*row, path.stem] for path in files for row in _grades(path)]
    tables = {"verdicts.csv": verdicts, "people.csv": _grades(source / "human_qrels.txt")}
    for name, rows in tables.items():
        with (folder / name).open("w", newline="") as file:
            header = ["model", "case", "score", "judge"][: len(rows[0])]
            csv.writer(file).writerows([header, *rows])
    return [folder / name for name in tables]


def _grades(path):
    lines = map(str.split, path.read_text().splitlines())
    return [["passages", f"{query}-{passage}", grade] for query, _, passage, grade in lines]
