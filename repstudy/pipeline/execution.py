"""Bringing stages up to date."""

import platform
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from importlib import metadata
from itertools import takewhile

from repstudy import __version__
from repstudy.config import merged
from repstudy.corpus.coverage import require_accepted_answers
from repstudy.corpus.ingest.prepare import prepare_lake
from repstudy.errors import InputError
from repstudy.lake.ingested import COMMENTS
from repstudy.lake.lock import exclusive
from repstudy.pipeline.export.currency import withdraw_outdated_export
from repstudy.pipeline.plan import Plan
from repstudy.pipeline.registry import current_plan
from repstudy.pipeline.runner import load_work, run_steps
from repstudy.pipeline.state import NOT_RUN, State, explained
from repstudy.spark import failures
from repstudy.spark.sizing import machine_memory
from repstudy.steps.run import Run
from repstudy.steps.stages import through
from repstudy.steps.stored_results import drop_results

# A larger study keeps the cores busy within each stage, and needs the memory for one at a time.
OVERLAP_BYTES_A_COMMENT = 1500
RECORDED_PACKAGES = {"pyspark", "deltalake", "graphframes-py", "numpy", "scipy", "scikit-learn", "igraph", "numba"}


def _versions() -> dict[str, str]:
    installed = {name: version for name in sorted(RECORDED_PACKAGES) for version in _installed(name)}
    return {"repstudy": __version__, "python": platform.python_version(), **installed}


def _installed(package: str) -> list[str]:
    """Its version, or nothing where a cluster's Spark supplies it without pip."""
    return [found.version for found in metadata.distributions(name=package)][:1]


def _record_stage(run: Run, stage: str, seconds: float) -> None:
    finished = datetime.now(UTC).isoformat(timespec="seconds")
    record = {"seconds": round(seconds, 1), "finished": finished, "versions": _versions()}
    run.records.put("stages", run.records.get("stages", {}) | {stage: record})


@contextmanager
def _running(run: Run, stage: str) -> Iterator[None]:
    """Shows the stage's progress, and records when it ran and under which versions."""
    started = time.time()
    run.lake.written.clear()
    with run.progress.stage(stage), failures.explained(stage, run.spark_log):
        yield
    if stage != "ingest" or stage not in run.records.get("stages", {}) or run.lake.written:
        _record_stage(run, stage, time.time() - started)


def _drop_unregistered(run: Run, plan: Plan, stage: str, afresh: bool) -> None:
    """What a plug-in left stays while it is current, but without the plug-in it cannot be made again."""
    state = State(run, plan)
    for name in state.unregistered:
        entry = state.entries[name]
        if entry["stage"] != stage:
            continue
        if afresh or state.has_outlived_its_inputs(name, state.outdated(plan.in_stages(stage))):
            for kind, place in (address.split(" ") for address in entry["wrote"]):
                table, _, partition = place.partition("/")
                if kind == "results":
                    drop_results(run.records, name)
                elif partition:
                    run.lake.replace(plan.tables[table], [], partition)
                else:
                    (run.lake.root / table).delete()
            run.records.put("steps", {key: kept for key, kept in run.records.get("steps").items() if key != name})
            run.progress.note(f"The output of {name} is removed: its plug-in is not registered here.")


def _stages_at_once(run: Run, state: State, stages: Sequence[str]) -> list[str]:
    """The first of `stages`, and those after it that have never run. Their steps fill each other's idle time."""
    if run.comment_count * OVERLAP_BYTES_A_COMMENT > machine_memory():
        return [stages[0]]

    def is_new(stage: str) -> bool:
        # The report gives the other stages' times.
        return stage != "report" and all(entry["stage"] != stage for entry in state.entries.values())

    return [stages[0], *takewhile(is_new, stages[1:])]


def _run_from(run: Run, plan: Plan, stages: Sequence[str], force: bool) -> list[str]:
    """Bring the first of `stages` up to date, and perhaps some more. Returns those that ran."""
    state, steps = State(run, plan), plan.in_stages(stages[0])
    outdated = state.outdated(steps)
    if not (outdated or force):
        return []
    if reasons := [why for why in state.reasons(outdated) if why != NOT_RUN]:
        run.progress.note(f"{stages[0]} runs again: {explained(reasons)}.")
    together = _stages_at_once(run, state, stages)
    due = [*(steps if force else outdated), *plan.in_stages(*together[1:])]
    run_steps(run, plan, due, force, partial(_running, run))
    return together


def _withdraw_report(run: Run) -> None:
    """An earlier report must not stand beside other results, nor show names that those hide."""
    for record in ("stages", "steps"):
        run.records.put(record, {name: done for name, done in run.records.get(record).items() if name != "report"})
    if run.records.get("published-report"):
        run.records.publish("report", {})
        run.progress.note(f"The earlier report was out of date and is removed. Run: repstudy report --out {run.out}")


def _run_stages(run: Run, names: Sequence[str], force: bool, afresh: bool) -> None:
    plan, stages = current_plan(), through(names[-1], "tabulate")
    run.while_spark_starts.append(partial(load_work, plan.in_stages(*stages)))
    run.spark_options = replace(run.spark_options, records_classes={"ingest", "rank"} <= {*names})
    if "ingest" in names:
        from repstudy.corpus.ingest.stage import ingest

        with _running(run, "ingest"):
            ingest(run)
    elif not run.lake.has(COMMENTS.name):
        raise InputError(f"{run.out} holds no comments yet. Load some with: repstudy ingest INPUT --out {run.out}")
    if "featurize" in stages:
        require_accepted_answers(run)
    if list(names) == ["report"]:
        state, earlier = State(run, plan), plan.in_stages(*through("analyze"))
        if any(step.needs_spark for step in state.outdated(earlier)):
            state.require_current(earlier, ", and any options that you gave here")
    ran: list[str] = []
    for place, stage in enumerate(stages):
        _drop_unregistered(run, plan, stage, afresh)
        if stage not in ran:
            ran += _run_from(run, plan, stages[place:], force and stage in names)
        if stage not in ran and stage in names:
            run.progress.skipped(stage)
        if stage not in run.records.get("stages", {}):
            # It was finished beside an earlier stage, in a run that was then stopped.
            _record_stage(run, stage, 0)
    if "rank" in ran:
        from repstudy.spark.session import keep_classes

        keep_classes(run.spark, run.progress.note)
    if names[-1] == "analyze" and State(run, plan).outdated(plan.in_stages("report")):
        _withdraw_report(run)


def _withdraw_named_outputs(run: Run) -> None:
    """Once pseudonyms are on, no file with real names stands, whichever stage is run and wherever it stops."""
    is_hidden = run.settings.report.pseudonymize
    if is_hidden and not run.records.get("outputs-hidden") and run.records.withdraw_outputs():
        run.progress.note(
            f"The outputs with real names are removed. Make them again with: repstudy report --out {run.out}"
        )
    run.records.put("outputs-hidden", is_hidden)


def execute(run: Run, names: Sequence[str], force: bool = False, afresh: bool = False) -> None:
    """Bring these consecutive stages up to date, and any earlier ones after ingest that they need.

    `report` alone starts no JVM, so it refuses results that only Spark could bring up to date.
    If `afresh`, nothing is kept of plug-ins that are no longer registered.
    """
    run.records.open(create="ingest" in names)
    with exclusive(run.records):
        _withdraw_named_outputs(run)
        prepare_lake(run, will_ingest="ingest" in names)
        settings, steps = run.records.get("settings") or {}, run.records.get("steps")
        run.records.put("settings", merged({} if afresh else settings, run.settings.model_dump(mode="json")))
        try:
            _run_stages(run, names, force, afresh)
        except InputError:
            # A mistyped option must not outdate a finished study.
            has_begun = not settings and run.lake.files(COMMENTS)
            if steps == run.records.get("steps") and not has_begun:
                run.records.put("settings", settings)
            raise
        finally:
            withdraw_outdated_export(run)
