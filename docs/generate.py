"""Writes the reference pages that come from the source: python docs/generate.py"""

import json
from pathlib import Path

from pydantic import BaseModel

from repstudy.lake.table import Table
from repstudy.pipeline.registry import current_plan
from repstudy.simulation.settings import Simulation
from repstudy.steps.step import Partition, Stored
from repstudy.steps.stored_results import result_tables

NOTICE = "<!-- Written by docs/generate.py from the source. Edit the source. -->"
FIRST_TABLES = "comments submissions rejects users reply_edges cothread_edges centrality clusters".split()  # noqa: SIM905

TABLES_INTRODUCTION = """# Tables

A study keeps Delta tables under `DIR/lake/`, which Spark's Delta connector, delta-rs, DuckDB and Polars can read:

```python
DeltaTable("study/lake/users").to_pyarrow_dataset()
spark.read.format("delta").load("study/lake/centrality")
```

A *community* is one subreddit, or `*` for all the selected ones pooled. The small [results](results.md) are CSV files.

The lake's [format version](lake.md#formats) is kept in `DIR/lake/_repstudy/`, with the settings and the state of each
step. Steps replace their tables, and a replaced version stays readable for a day. Treat the tables as read-only: a step
whose table another program has changed runs again."""

RESULTS_INTRODUCTION = """# Results

Each result is the file `DIR/results/NAME.csv`, and `Study.result(NAME)` in [Python](python.md).
[The report's page](report.md#result-files) says how the files are written.

## findings

One row for each featured community and question, with a `verdict` in a few words and a `sentence` with numbers.
An inferential finding also has an `effect`, its interval from `effect_low` to `effect_high`, and a `direction`:

| `direction` | Means |
|---|---|
| `level` | The interval lies within the smallest effect of interest. This wins over the next two |
| `up`, `down` | The interval excludes 0 |
| `unclear` | Neither: there may be an effect, or none |
| Empty | There is too little data, or the finding only describes |

The pool's sentence says so when its communities give other directions. [Calibration](calibration.md) has how often
each verdict is wrong."""

CALIBRATION_INTRODUCTION = """# Calibration

Every inferential verdict is tried on real users, threads and times, altered so that the right answer is known. Where
nothing is there, a cell is the share of runs with a direction of `up` or `down`, which should be about 5% or less.
Where an effect is planted, it is the share with the right direction. A dash means too little data in most runs.

Each cell is at least 100 seeded runs with the default settings, so chance alone moves it by about 2 points.
The named subreddits are from Emory NLP's Reddit College corpus. *Reddit 2006* is all of Reddit from December 2005 to
March 2006. *Pool* is the college corpus's five subreddits together, with `questions.sample_comments = 100000`.

```
python -m bench.calibration GradSchool=college:GradSchool 'Pool=college:*'    # LABEL=STUDY:COMMUNITY
python docs/generate.py
```

The tests run a few draws of each scenario on a simulated community. A question joins both by declaring `scenarios`."""

STEPS_INTRODUCTION = """# Steps

A stage is a group of steps. A step runs again only if a setting or a table that it reads has changed, if what it wrote
has been changed or lost, or under a new release. `repstudy status` says which, and `--force` runs a whole stage anyway.

On a first run, a step starts as soon as what it reads is there, whatever its stage. The time shown for a stage is then
from the end of the stage before, and includes its neighbours' work.

Every step also depends on the `scope`: the selection, its communities, the bots and the unsettled months. `ingest` has
no steps; it reads the files that are new or changed."""

SETTINGS_INTRODUCTION = """# Settings

`--config FILE` reads settings in TOML, and command-line options win over the file. Unknown keys are refused.
A study stores its settings: a stage run alone lays the file and the options over those, while `run` starts from the
defaults. Only the [steps](steps.md) that use a changed setting run again. `conf/` has examples.

```toml
seed = 1

[selection]
subreddits = ["books", "relationships"]
since = "2007"

[users]
bots = ["BookLinkBot"]
```

Spark's own settings go in `--conf` or `--properties-file`; see [Clusters](clusters.md).

| Variable | Meaning |
|---|---|
| `REPSTUDY_JARS` | The folder of jars and class archives. By default it is in the user's cache folder |
| `REPSTUDY_MAVEN_URL` | A Maven mirror to fetch missing jars from |
| `REPSTUDY_SPARK_LOG` | Where Spark's log goes, instead of `DIR/lake/_repstudy/spark.log` |"""


def grid(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def table_parts(table: Table, heading: str) -> list[str]:
    key = f" Key: `{', '.join(table.key)}`." if table.key else ""
    rows = [[f"`{column}`", kind, meaning.replace("|", "\\|")] for column, (kind, meaning) in table.columns.items()]
    return [heading, f"One row for each {table.row}.{key}", grid(["Column", "Type", "Meaning"], rows)]


def tables_page() -> list[str]:
    tables = current_plan().tables
    names = [*FIRST_TABLES, *sorted(set(tables) - set(FIRST_TABLES))]
    return [TABLES_INTRODUCTION, *(part for name in names for part in table_parts(tables[name], f"## {name}"))]


def results_page() -> list[str]:
    questions = current_plan().questions
    asked = [[f"`{part.name}`", part.wording, part.effect] for question in questions for part in question.subquestions]
    parts, described = [RESULTS_INTRODUCTION, grid(["`question`", "Asks", "Its effect"], asked)], []
    for question in questions:
        for table in (table for step in question.steps for table in result_tables(step)):
            if table.published and table not in described:
                described.append(table)
                parts += table_parts(table, f"## {table.name}")
    return parts


def calibration_page() -> list[str]:
    def cell(counts: dict[str, int] | None, truth: str | None) -> str:
        runs = sum((counts or {}).values())
        if not counts or 2 * counts.get("too little data", 0) > runs:
            return "–"
        return f"{sum(counts.get(direction, 0) for direction in ([truth] if truth else ['up', 'down'])) / runs:.0%}"

    folder = Path(__file__).parents[1] / "bench" / "calibration_figures"
    rows = [row for path in sorted(folder.glob("*.json")) for row in json.loads(path.read_text())]
    parts = [CALIBRATION_INTRODUCTION]
    for name in current_plan().subquestions:
        own = [row for row in rows if row["question"] == name]
        labels = sorted({label for row in own for label in row["communities"]})
        cells = [
            [
                row["scenario"],
                row["truth"] or "nothing",
                *(cell(row["communities"].get(label), row["truth"]) for label in labels),
            ]
            for row in own
        ]
        parts += [f"## {name}", grid(["Scenario", "Truth", *labels], cells)] if cells else []
    return parts


def steps_page() -> list[str]:
    def names(stored: list[Stored]) -> str:
        tables = (item.table if isinstance(item, Partition) else item for item in stored)
        return ", ".join(f"`{item.name}`" for item in tables)

    rows = [
        [
            step.stage,
            f"`{step.name}`",
            names(step.reads),
            ", ".join(f"`{key}`" for key in step.setting_keys),
            names(step.writes),
        ]
        for step in current_plan().steps
    ]
    return [STEPS_INTRODUCTION, grid(["Stage", "Step", "Reads", "Settings", "Writes"], rows)]


def documented_fields(model: type[BaseModel]) -> str:
    defaults = model().model_dump(mode="json")
    rows = [
        [
            f"`{name}`",
            "" if defaults[name] is None else f"`{json.dumps(defaults[name])}`",
            " ".join(field.description.split()),
        ]
        for name, field in model.model_fields.items()
        if field.description
    ]
    return grid(["Key", "Default", "Meaning"], rows)


def settings_page() -> list[str]:
    model = current_plan().settings_model
    parts = [SETTINGS_INTRODUCTION, "## Top level", documented_fields(model)]
    for name, section in model():
        if isinstance(section, BaseModel):
            parts += [f"## [{name}]", documented_fields(type(section))]
    about = "`repstudy simulate --config FILE` takes these, in a file of their own with no sections."
    return [*parts, "## Simulation", about, documented_fields(Simulation)]


def pages() -> dict[Path, str]:
    made = {
        "tables.md": tables_page(),
        "results.md": results_page(),
        "calibration.md": calibration_page(),
        "steps.md": steps_page(),
        "settings.md": settings_page(),
    }
    return {Path(__file__).with_name(name): "\n\n".join([NOTICE, *parts]) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
