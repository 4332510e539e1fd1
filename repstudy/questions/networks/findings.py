"""What the two graphs' numbers say about a community, in sentences."""

import math
from typing import Any

import pandas as pd

from repstudy.graphs.kernels.sampling import SETTLED_CONFIDENCE, SETTLED_TOLERANCE, SETTLED_TOP
from repstudy.graphs.measures import GRAPH_NAMES, NO_GRAPH
from repstudy.graphs.tables import GRAPHS
from repstudy.lake.extracts import scan
from repstudy.steps.results import TOO_LITTLE_DATA, Finding, Results
from repstudy.steps.run import Run

# Odds within this factor of each other count as close.
CLOSE_ODDS = 1.5
FEWEST_NODES = 20


def odds_finding(community: str, graphs: pd.DataFrame) -> Finding:
    """`graphs` is the community's rows of `graph_summary`. The verdict is on the co-thread graph, if it allows one."""
    usable = graphs[graphs.nodes >= FEWEST_NODES].dropna(subset=["odds_density", "odds_closure"]).sort_values("graph")
    if usable.empty:
        sentence = (
            f"The larger graph has {graphs.nodes.max():,} nodes; the odds need {FEWEST_NODES}, and an open two-path."
            if len(graphs)
            else f"There is no graph: {NO_GRAPH}."
        )
        return Finding(community, "edge_odds", TOO_LITTLE_DATA, sentence)
    factor = usable.odds_closure.iloc[0] / usable.odds_density.iloc[0]
    verdict = "closure exceeds density" if factor > 1 else "density exceeds closure"
    parts = [
        f"In the {GRAPH_NAMES[row.graph]} the odds of an edge are {row.odds_density:.3g} from density and "
        f"{row.odds_closure:.3g} from closure, {row.odds_closure / row.odds_density:,.1f} times as high."
        for row in usable.itertuples()
    ]
    close = 1 / CLOSE_ODDS <= factor <= CLOSE_ODDS
    sentence = " ".join([*parts, "In an Erdős–Rényi graph the two agree."])
    return Finding(community, "edge_odds", "the two odds are close" if close else verdict, sentence)


def _top_of_betweenness(row: Any) -> str:
    confidence = row.betweenness_confidence
    is_reduced = pd.notna(row.betweenness_users) or pd.notna(row.subgraph_users)
    among = " within the subgraph of the most active users" if is_reduced else ""
    unsettled = "not settled (raise measure.sampled_work and measure.most_sources)"
    state = "settled" if confidence >= SETTLED_CONFIDENCE else unsettled
    return (
        f"its top {SETTLED_TOP}{among} is {state}, with {min(math.floor(100 * confidence), 99)}% confidence that "
        f"nobody left out beats anybody in it by over {SETTLED_TOLERANCE:.0%}"
    )


def _reduction(row: Any) -> str:
    whole = (
        "Degree, PageRank, HITS, the z-score and label propagation cover every user"
        if row.graph == "reply"
        else "Degree is estimated for every user, with a standard error of about 2%"
    )
    return (
        f"The {GRAPH_NAMES[row.graph]} is too large for one task. {whole}. Its other measures are those of the "
        f"subgraph of its {row.subgraph_users:,} most active users."
    )


def _estimates(row: Any) -> list[str]:
    notes = []
    if pd.notna(row.listed_users):
        both = "betweenness and clusters are" if pd.notna(row.betweenness_users) else "clusters are"
        notes.append(f"pairs are too many to list, so {both} those of the {row.listed_users:,} most active users")
        if pd.notna(row.transitivity):
            notes.append(f"transitivity is sampled, with a standard error of {row.transitivity_error:.2g}")
    for measure in ("betweenness", "closeness"):
        if pd.notna(sources := getattr(row, f"{measure}_sources")):
            error = getattr(row, f"{measure}_error")
            notes.append(f"{measure} is estimated from {sources:,} sources, with an expected error of {error:.1%}")
        if measure == "betweenness" and pd.notna(sources):
            notes.append(_top_of_betweenness(row))
    if not (notes or row.exact or pd.notna(row.subgraph_users)):
        notes.append("the hub and authority scores had not settled when their iteration stopped")
    return notes


def accuracy_finding(community: str, graphs: pd.DataFrame) -> Finding:
    if graphs.exact.all():
        sentence = "Every graph measure is exact." if len(graphs) else f"There is no graph: {NO_GRAPH}."
        return Finding(community, "graph_accuracy", "exact" if len(graphs) else TOO_LITTLE_DATA, sentence)
    parts = [_reduction(row) for row in graphs.dropna(subset="subgraph_users").itertuples()]
    for row in graphs.itertuples():
        if notes := _estimates(row):
            parts.append(f"In the {GRAPH_NAMES[row.graph]}, {'; '.join(notes)}.")
    return Finding(community, "graph_accuracy", "estimated", " ".join(parts))


def summarise(run: Run) -> Results:
    counts = {name: "Int64" for name, (kind, _) in GRAPHS.columns.items() if kind == "long"}
    graphs = scan(run.lake, GRAPHS, 2 * (run.scope.subreddits + 1)).astype(counts).sort_values(list(GRAPHS.key))
    findings = [
        answer(community, graphs[graphs.community == community])
        for community in run.scope.featured
        for answer in (odds_finding, accuracy_finding)
    ]
    return Results({"graph_summary": graphs}, findings)
