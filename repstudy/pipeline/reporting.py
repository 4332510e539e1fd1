"""The steps that turn results into files. Nothing here starts a JVM."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from repstudy.config import extended
from repstudy.lake.ledger import path_names, sources
from repstudy.pipeline.shared_copy import Index, shared_files
from repstudy.sources.forums import common_rules, rules_of
from repstudy.sources.simulated import SIMULATED, are_simulated
from repstudy.steps.question import Question
from repstudy.steps.results import Results
from repstudy.steps.run import Run
from repstudy.steps.step import ALL_RESULTS, Published, Step
from repstudy.steps.stored_results import load_findings, load_tables, published_names

if TYPE_CHECKING:
    from repstudy.report.pseudonyms import Pseudonyms
    from repstudy.report.views import Views


def pseudonyms(run: Run) -> Pseudonyms:
    """The key is drawn on first use and kept in the lake, which holds the real names anyway."""
    from repstudy.report.pseudonyms import Pseudonyms

    if run.records.get("pseudonym-key") is None:
        run.records.put("pseudonym-key", secrets.token_hex(32))
    return Pseudonyms(bytes.fromhex(run.records.get("pseudonym-key")), path_names(run.records))


def answering_steps(run: Run, questions: Sequence[Question]) -> list[str]:
    """In the order of the report, then those of any plug-in that this process lacks."""
    registered = [step.name for question in questions for step in question.steps]
    return [*registered, *sorted(run.records.get("steps", {}).keys() - set(registered))]


def shared_results(run: Run, questions: Sequence[Question], names: Sequence[str] | None = None) -> Results:
    """The stored results, or the findings and the tables in `names`, under pseudonyms if the settings ask for them."""
    steps = answering_steps(run, questions)
    results = Results(load_tables(run.records, steps, names), load_findings(run.records, steps))
    if not run.settings.report.pseudonymize:
        return results
    from repstudy.report.pseudonyms import COMMUNITY_COLUMNS

    every = results.tables if names is None else load_tables(run.records, steps)
    columns = (frame[name].dropna() for frame in every.values() for name in COMMUNITY_COLUMNS if name in frame)
    return pseudonyms(run).results(results, {name for column in columns for name in column.unique()})


def _views(run: Run, questions: Sequence[Question]) -> Views:
    from repstudy.report.views import Views

    hidden = pseudonyms(run).community if run.settings.report.pseudonymize else str
    is_simulated = are_simulated(source.uri for source in sources(run.records))
    forum = SIMULATED if is_simulated else common_rules(run.scope.forums)
    return Views(shared_results(run, questions), list(map(hidden, run.scope.featured)), forum)


def charts(run: Run, questions: Sequence[Question], community: str | None = None) -> dict[str, Any]:
    from repstudy.report.exports import altair_charts
    from repstudy.report.outline import Outline

    return altair_charts(Outline(questions, run.settings, _views(run, questions)), community)


def _shared_settings(run: Run, sections: Sequence[str]) -> dict[str, Any]:
    whole = {name: getattr(run.settings, name) for name in sections}
    values = {name: part if isinstance(part, int) else part.model_dump(mode="json") for name, part in whole.items()}
    return pseudonyms(run).settings(values) if run.settings.report.pseudonymize else values


def _write_result_files(questions: Sequence[Question], sections: Sequence[str], run: Run) -> None:
    from repstudy.report.sheets import csv_files
    from repstudy.report.takeaways import takeaways

    views, published = _views(run, questions), published_names(run.records, answering_steps(run, questions))
    tables, findings = views.results.tables, views.results.findings
    index = Index(
        views.featured,
        [rules_of(forum).key for forum in run.scope.forums],
        _shared_settings(run, sections) | {"report": {"pseudonymize": run.settings.report.pseudonymize}},
        {name: name in published for name in tables},
        list(map(asdict, findings)),
        {line.label: line.text for line in takeaways(questions, run.settings, views, views.communities[0])},
    )
    sheets = csv_files(Results({name: tables[name] for name in published}, findings))
    run.records.publish("results", sheets | shared_files(index, tables))


def _write_report(questions: Sequence[Question], sections: Sequence[str], run: Run) -> None:
    from repstudy.report.chart_library import chart_library
    from repstudy.report.exports import latex_figures, latex_tables, section_files
    from repstudy.report.figure_files import figure_files
    from repstudy.report.methods import methods
    from repstudy.report.outline import Outline
    from repstudy.report.page import Provenance, page

    wanted, views, scope = run.settings.report.figures, _views(run, questions), run.scope
    outline = Outline(questions, run.settings, views)
    paragraph = methods(outline, scope.comments, scope.subreddits)
    stages = {name: record for name, record in run.records.get("stages", {}).items() if name != "report"}
    provenance = Provenance(scope.subreddits, _shared_settings(run, sections), stages, paragraph)

    def read(path: str) -> bytes:
        return (run.out / path).read_bytes() if (run.out / path).exists() else b""

    illustrated = [*views.communities[: None if wanted == "all" else wanted], views.whole] if wanted else []
    drawing = figure_files(outline, illustrated, run.records.get("figure-digests", {}), read)
    files = {"report.html": page(outline, provenance, chart_library())}
    files |= latex_figures(outline, illustrated) | latex_tables(outline) | paragraph.files() | section_files(outline)
    figures, digests = drawing()
    run.records.publish("report", files | figures)
    run.records.put("figure-digests", digests)


def steps(questions: Sequence[Question], version: str) -> list[Step]:
    """The page prints every setting, so it depends on them all. `version` is that of the plug-ins' sections."""
    sections = list(extended(tuple(group for question in questions for group in question.settings)).model_fields)
    of_results = [name for name in sections if name not in ("ingest", "report")]
    return [
        Step(
            "result_files",
            "analyze",
            partial(_write_result_files, questions, of_results),
            [ALL_RESULTS],
            [Published("results")],
            [*of_results, "report.pseudonymize"],
            needs_spark=False,
            version=version,
        ),
        Step(
            "report",
            "report",
            partial(_write_report, questions, sections),
            [ALL_RESULTS],
            [Published("report")],
            sections,
            needs_spark=False,
            version=version,
        ),
    ]
