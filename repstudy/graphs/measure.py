"""HITS, betweenness, closeness, triads and modularity clusters."""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa

from repstudy.config import Settings
from repstudy.corpus.tables import MEMBERSHIPS, REPLY_EDGES, USERS
from repstudy.graphs import measure_jobs as jobs
from repstudy.graphs import subgraphs
from repstudy.graphs.large_graph_jobs import deferred_betweenness, streamed_scores
from repstudy.graphs.measure_plan import Budgets, Folders
from repstudy.graphs.pack_layout import LABEL, MEMBER, REPLY, USER
from repstudy.graphs.tables import CENTRALITY, CLUSTERS, GRAPHS
from repstudy.graphs.task_budget import oversized_communities, oversized_reply_graphs
from repstudy.lake.datafile import DataFile
from repstudy.lake.extracts import collect
from repstudy.steps.run import Run

KEY = ["community", "graph"]


def _budgets(settings: Settings) -> Budgets:
    own = settings.measure
    return Budgets(
        exact_work=own.exact_work,
        task_work=own.task_work,
        sampled_sources=own.sampled_sources,
        least_sources=min(own.least_sources, own.most_sources),
        most_sources=own.most_sources,
        sampled_work=own.sampled_work,
        pairs=min(settings.graphs.cothread_pairs, own.task_pairs),
        two_paths=own.sampled_two_paths,
        seed=settings.seed,
    )


def _measure_packs(run: Run, folders: Folders, oversized: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A `PACK_SUMMARY` row for each graph. `oversized` has the communities whose `reply` or `cothread` fits no task."""
    limit, budgets = 2 * (run.scope.subreddits + 1), _budgets(run.settings)
    reduced = frozenset((community, graph) for graph, names in oversized.items() for community in names)
    users, labels = run.read(USERS), run.read(CLUSTERS).where("method = 'label_propagation'")
    members = run.read(MEMBERSHIPS)
    tables = {USER: users, REPLY: run.read(REPLY_EDGES), MEMBER: members, LABEL: labels}

    def summaries() -> pd.DataFrame:
        return collect(jobs.measured(jobs.in_packs(jobs.stacked(tables), run.scope), folders, budgets, reduced), limit)

    if not reduced:
        return summaries()
    either = sorted({community for community, _ in reduced})
    both = sorted(set(oversized["reply"]) & set(oversized["cothread"]))
    kept = subgraphs.most_active(run, oversized).cache()
    try:
        counts = collect(kept.groupBy(KEY).count(), limit).set_index(KEY)["count"]
        replying, meeting = kept.where("graph = 'reply'"), kept.where("graph = 'cothread'")
        tables[USER] = subgraphs.among(users, both, kept, "user_id")
        tables[REPLY] = subgraphs.among(tables[REPLY], oversized["reply"], replying, "src", "dst")
        tables[LABEL] = subgraphs.among(labels, oversized["reply"], replying, "user_id")
        tables[MEMBER] = subgraphs.among(members, oversized["cothread"], meeting, "user_id")
        found, sizes = run.together(
            summaries, lambda: collect(subgraphs.whole_sizes(run.read(CENTRALITY), labels, either), limit)
        )
    finally:
        kept.unpersist()
    sizes = sizes.set_index(KEY)
    sizes = sizes.assign(subgraph_users=counts.reindex(sizes.index, fill_value=0), exact=False)
    sizes = sizes[sizes.index.isin(reduced)]
    for (community, graph), count in sizes.subgraph_users.sort_index().items():
        run.progress.note(
            f"The {graph} graph of {community} is too large for one task: measuring its {count:,.0f} most active users."
        )
    return sizes.combine_first(found.set_index(KEY)).reset_index()


def measure(run: Run) -> None:
    lake = run.lake
    folders = Folders(*(lake.new_folder(table, "measure") for table in (CENTRALITY, CLUSTERS, CENTRALITY)))
    oversized = {"reply": oversized_reply_graphs(run), "cothread": oversized_communities(run)}
    graphs = _measure_packs(run, folders, oversized).sort_values(KEY)
    pack_files, other_files = sorted(set(graphs.file.dropna())), []
    if parts_of := {row.deferred: int(row.parts) for row in graphs.dropna(subset="deferred").itertuples()}:
        finished = pd.DataFrame(deferred_betweenness(run.spark, parts_of, folders)).set_index("deferred")
        other_files += list(finished.pop("file"))
        for column, values in finished.items():
            graphs[column] = graphs[column].astype(float).fillna(graphs.deferred.map(values.astype(float)))
    replying = set(graphs.community[graphs.graph == "reply"])
    if streamed := [community for community in oversized["reply"] if community in replying]:
        other_files += streamed_scores(run.read(USERS), run.read(REPLY_EDGES), streamed, folders)

    for table, folder, names in (
        (CENTRALITY, folders.centrality, pack_files + other_files),
        (CLUSTERS, folders.clusters, pack_files),
    ):
        lake.replace(table, [DataFile.describe(folder / name, table) for name in names], "measure")
    lake.replace_rows(GRAPHS, pa.Table.from_pandas(graphs, GRAPHS.arrow_schema, False))
