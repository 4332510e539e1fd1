"""What `measure` gathers about one graph, and the measures that both kinds of graph have."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from repstudy.graphs.kernels import betweenness, closeness, triads
from repstudy.graphs.kernels.betweenness import Betweenness
from repstudy.graphs.kernels.graph import Floats, Graph, Integers
from repstudy.graphs.kernels.hits import Hits
from repstudy.graphs.kernels.louvain import louvain, modularity
from repstudy.graphs.kernels.reduction import Reduction
from repstudy.graphs.measure_plan import Budgets
from repstudy.stats.seeds import generator


@dataclass
class Scores:
    users: Integers
    values: Floats | Integers
    exact: bool = True


@dataclass
class BetweennessPlan:
    """Betweenness that is yet to be computed, here or in other tasks."""

    users: Integers
    reduction: Reduction
    rounds: betweenness.Rounds
    whole_graph: bool

    @property
    def work(self) -> int:
        """Of all the rounds that may be needed."""
        graph = self.reduction.graph
        each = graph.work_per_source if self.rounds.exact else betweenness.sampled_work(graph)
        return int(np.count_nonzero(self.rounds.sample.weights)) * each


@dataclass
class Measured:
    """One graph. `summary` holds columns of the table `graphs`."""

    community: str
    graph: str
    budgets: Budgets
    summary: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Scores] = field(default_factory=dict)
    clusters: Scores | None = None
    betweenness: BetweennessPlan | None = None

    def random(self, purpose: str) -> np.random.Generator:
        return generator(self.budgets.seed, self.community, self.graph, purpose)

    def add_density(self, nodes: int, pairs: int, transitivity: float | None) -> None:
        density = pairs / (nodes * (nodes - 1) // 2)
        odds = [None if share in (None, 1) else share / (1 - share) for share in (density, transitivity)]
        self.summary |= {"nodes": nodes, "density": density, "transitivity": transitivity}
        self.summary |= {"odds_density": odds[0], "odds_closure": odds[1]}

    def add_triads(self, simple: Graph) -> None:
        triangles, two_paths = triads.triangles(simple), triads.two_paths(simple)
        self.add_density(simple.nodes, len(simple.neighbours) // 2, 3 * triangles / two_paths if two_paths else None)
        self.summary |= {"triangles": triangles, "transitivity_error": 0, "assortativity": triads.assortativity(simple)}

    def add_clusters(self, users: Integers, simple: Graph) -> None:
        labels = louvain(simple, self.random("clusters"))
        self.clusters = Scores(users, labels)
        self.summary |= {"clusters": int(labels.max()) + 1, "modularity": modularity(simple, labels)}

    def add_closeness(self, users: Integers, graph: Graph, members: sparse.csr_array | None = None) -> None:
        """With `members`, the graph is their `bipartite` form."""
        side = None if members is None else len(users)
        if closeness.exact_work(graph, side) > self.budgets.exact_work:
            sample = closeness.sampled_sources(len(users), self.budgets.sampled_sources, self.random("closeness"))
            self.set_closeness(users, closeness.closeness(graph, sample, side), sample.size)
        else:
            found = closeness.closeness(graph) if members is None else closeness.cothread_closeness(members)
            self.set_closeness(users, found, None)

    def set_closeness(self, users: Integers, found: closeness.Closeness, sources: int | None) -> None:
        self.scores["closeness"] = Scores(users, found.values, sources is None)
        self.summary |= {"closeness_sources": sources, "closeness_error": found.error}
        self.summary |= {"mean_path_length": found.mean_path_length, "diameter": found.diameter}

    def add_reply_summary(self, edges: int, simple: Graph, propagated: Integers) -> None:
        """`propagated` is each node's label from label propagation."""
        names = np.unique(propagated)
        self.summary |= {"edges": edges, "reciprocity": 2 - len(simple.neighbours) / edges}
        self.summary["propagation_clusters"] = len(names)
        self.summary["propagation_modularity"] = modularity(simple, np.searchsorted(names, propagated))

    def within_exact_budget(self, reduction: Reduction, times: int = 1) -> bool:
        return betweenness.exact_work(reduction.graph) <= times * self.budgets.exact_work

    def plan_betweenness(self, users: Integers, reduction: Reduction, exact: bool, whole_graph: bool = True) -> None:
        if exact:
            rounds = betweenness.all_sources(reduction.graph)
        else:
            affordable = self.budgets.sampled_work / betweenness.sampled_work(reduction.graph)
            limits = self.budgets.least_sources, int(min(self.budgets.most_sources, affordable))
            rounds = betweenness.sampled_sources(reduction.graph, *limits, self.random("paths"))
        self.betweenness = BetweennessPlan(users, reduction, rounds, whole_graph)

    def set_betweenness(self, users: Integers, found: Betweenness, whole_graph: bool = True) -> None:
        self.scores["betweenness"] = Scores(users, found.values, whole_graph and found.sources is None)
        self.summary |= betweenness_summary(found)


def betweenness_summary(found: Betweenness) -> dict[str, Any]:
    return {
        "betweenness_sources": found.sources,
        "betweenness_error": found.error,
        "betweenness_confidence": found.confidence,
    }


def weighted_scores(users: Integers, found: Hits, received: Floats, given: Floats) -> dict[str, Scores]:
    """The measures that read the reply graph's weights, for those of `users` who have an edge."""
    nodes = np.flatnonzero(received + given)
    users, received, given = users[nodes], received[nodes], given[nodes]
    return {
        "hub": Scores(users, found.hubs[nodes], found.converged),
        "authority": Scores(users, found.authorities[nodes], found.converged),
        "z_score": Scores(users, (received - given) / np.sqrt(received + given)),
    }
