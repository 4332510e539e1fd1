"""Brandes's dependencies (J. Math. Sociol. 25, 2001) for 64 sources at a time, in single precision.

Each node has a row with one lane for each source. A level of the searches is a list of visits:
a node, and the mask of the lanes in which it lies at that distance.
"""

from typing import Any

import numpy as np

from repstudy.graphs.kernels.compiled import kernel
from repstudy.graphs.kernels.graph import Floats, Integers
from repstudy.graphs.kernels.lanes import (
    LANES,
    above,
    add,
    aligned_zeros,
    choose,
    divide,
    filled,
    load,
    lowest_bit,
    multiply,
    prefetch,
    store,
    total,
)
from repstudy.graphs.kernels.reduction import SearchGraph
from repstudy.graphs.kernels.scaling import far, near

# Single precision holds both a path count up to this and its reciprocal.
MOST_PATHS = 1e30
# Adding a row to each neighbour's sum costs about this many times as much as reading one from each.
PUSH_COST = 2
# A level with over one in this many nodes is put in their order, which memory serves faster.
SCAN_SHARE = 32
NONE, ONE, WORD = np.uint64(0), np.uint64(1), 64


@kernel
def _matches(neighbours: Any, begin: int, end: int, lanes: Any, mask: Any, rows: Any) -> tuple[Any, Any]:
    """One bit for each of up to 64 entries whose node has a lane of `mask`, and the lanes that they have.

    Testing a run of entries first avoids a branch that no processor can predict, and lets memory fetch
    all their `rows` at once. An entry that does not match asks for row 0, which is in the cache.
    """
    hits = found = NONE
    for entry in range(np.uint64(begin), np.uint64(min(begin + WORD, end))):
        shared = lanes[neighbours[entry]] & mask
        hits |= np.uint64(shared != NONE) << (entry - np.uint64(begin))
        found |= shared
        prefetch(rows, np.int64(neighbours[entry]) * (shared != NONE))
    return hits, found


@kernel
def _pull(graph: Any, factors: Any, node: int, wanted: Any, offered: Any, rows: Any, sums: Any) -> Any:
    """Sum the rows of those neighbours that offer a lane which `node` wants. Returns the lanes found."""
    (starts, neighbours), running, found = graph, filled(0), NONE
    for begin in range(starts[node], starts[node + 1], WORD):
        hits, lanes = _matches(neighbours, begin, starts[node + 1], offered, wanted, rows)
        found |= lanes
        while hits:
            entry, hits = np.uint64(begin + lowest_bit(hits)), hits & (hits - ONE)
            running = add(running, multiply(load(rows, neighbours[entry]), filled(factors[entry])))
    if found:
        store(sums, node, running)
    return found


@kernel
def _step(
    out: Any, back: Any, factors: Any, visits: Any, masks: Any, candidates: Any, wanted: Any, rows: Any, work: Any
) -> int:
    """Carry the visits' rows along `out`, into the `sums` of the `candidates` that want any of their lanes.

    Lists those in `reached`, with the lanes in `found`, and counts them. Whichever side has fewer
    entries does the work (Beamer, Asanović and Patterson, 2012).
    """
    (starts, neighbours), (sums, offered, found, senders, reached) = out, work
    nodes, sending, count, alive, push_cost, pull_cost = len(found), len(visits), 0, NONE, 0, len(candidates)
    for visit in range(len(visits)):
        node, mask = visits[visit], masks[visit]
        senders[visit], offered[node], alive = node, mask, alive | mask
        entry = starts[node + 1] - 1
        while entry >= starts[node] and neighbours[entry] >= nodes:
            if not offered[neighbours[entry]]:
                senders[sending], sending = neighbours[entry], sending + 1
            offered[neighbours[entry]] |= mask
            entry -= 1
    for clique in senders[len(visits) : sending]:
        _pull(out, factors, np.int64(clique), ~NONE, offered, rows, rows)
    for node in senders[:sending]:
        push_cost += PUSH_COST * (starts[node + 1] - starts[node])
    if push_cost > pull_cost:
        for node in candidates:
            pull_cost += (back[0][node + 1] - back[0][node]) * (wanted[node] & alive != NONE)
    if push_cost > pull_cost:
        for node in candidates:
            if wanted[node] & alive:
                found[node] = _pull(back, factors, np.int64(node), wanted[node], offered, rows, sums)
                if found[node]:
                    reached[count], count = node, count + 1
    else:
        for node in senders[:sending]:
            mask, row = offered[node], load(rows, node)
            for begin in range(starts[node], starts[node + 1], WORD):
                hits = _matches(neighbours, begin, starts[node + 1], wanted, mask, sums)[0]
                while hits:
                    entry, hits = begin + lowest_bit(hits), hits & (hits - ONE)
                    other = neighbours[entry]
                    store(sums, other, add(load(sums, other), multiply(row, filled(factors[entry]))))
                    if not found[other]:
                        reached[count], count = other, count + 1
                    found[other] |= mask & wanted[other]
    for node in senders[:sending]:
        offered[node] = NONE
    return count


@kernel
def _search(
    out: Any, back: Any, factors: Any, twins: Any, in_leaves: Any, out_leaves: Any, everyone: Any, weights: Any,
    paths: Any, shares: Any, wanted: Any, visits: Any, masks: Any, levels: Any, work: Any, scores: Any,
    is_scaled: bool,
) -> bool:  # fmt: skip
    """Count paths outwards from level 0, then share them out on the way back. False if a count grew too large.

    `paths` counts those to all of a node's twins. `shares` is what a path to each of them is worth, there and beyond.
    """
    sums, found, reached, depth, zeros = work[0], work[2], work[4], 0, filled(0)
    while levels[depth] < levels[depth + 1]:
        begin, end = levels[depth], levels[depth + 1]
        count = _step(out, back, factors, visits[begin:end], masks[begin:end], everyone, wanted, paths, work)
        if count * SCAN_SHARE > len(everyone):
            count = 0
            for node in everyone:
                if found[node]:
                    reached[count], count = node, count + 1
        for place in range(count):
            node = reached[place]
            mask, found[node] = found[node], NONE
            visits[end + place], masks[end + place] = node, mask
            wanted[node] &= ~mask
            counts = choose(mask, multiply(load(sums, node), filled(twins[node])), load(paths, node))
            if above(counts, filled(MOST_PATHS)):
                return False
            store(paths, node, counts)
            store(sums, node, zeros)
        depth += 1
        levels[depth + 1] = end + count

    for node in everyone:
        wanted[node] = NONE
    for level in range(depth - 1, -1, -1):
        begin, end, last = levels[level], levels[level + 1], levels[level + 2]
        for visit in range(begin, end):
            wanted[visits[visit]] = masks[visit]
        _step(back, out, factors, visits[end:last], masks[end:last], visits[begin:end], wanted, shares, work)
        credit, target = near(level, is_scaled), filled(np.float32(far(level, is_scaled)))
        for visit in range(begin, end):
            node, mask = visits[visit], masks[visit]
            size, beyond, leaves = filled(twins[node]), load(sums, node), filled(out_leaves[node])
            counts = choose(mask, load(paths, node), size)
            if level:
                through = multiply(add(multiply(counts, beyond), leaves), load(weights, 0))
                scores[node] += credit * np.float64(total(choose(mask, through, zeros))) / twins[node]
            else:
                scores[node] += total(choose(mask, beyond, zeros)) * in_leaves[node]
            worth = multiply(size, add(divide(multiply(add(size, leaves), target), counts), beyond))
            store(shares, node, choose(mask, worth, load(shares, node)))
            store(sums, node, zeros)
            wanted[node] = found[node] = NONE
    return True


class Searches:
    """Up to 64 searches side by side, with work arrays that serve batch after batch."""

    def __init__(self, graph: SearchGraph) -> None:
        nodes, rows = graph.nodes, graph.out.nodes
        self._ways = tuple(graph.out), tuple(graph.back)
        self._graph = (*graph[2:], np.arange(nodes, dtype=np.uint32))
        self._paths, self._shares = (aligned_zeros(rows, LANES, np.float32) for _ in range(2))
        # A node is visited at most once in each lane. The pages beyond the few levels of a real graph stay untouched.
        self._visits, self._masks = np.empty(nodes * LANES, np.uint32), np.empty(nodes * LANES, np.uint64)
        self._levels = np.zeros(nodes + 2, np.int64)
        self._work = (
            aligned_zeros(nodes, LANES, np.float32),
            np.zeros(rows, np.uint64),
            np.zeros(nodes, np.uint64),
            np.empty(rows + 1, np.uint32),
            np.empty(nodes + 1, np.uint32),
        )

    def add_dependencies(
        self, sources: Integers, weights: Floats, scores: Floats, is_scaled: bool, backwards: bool = False
    ) -> bool:
        """Add each node's share of the shortest paths from each source, times the source's weight.

        False, with nothing added, if the paths are too many for single precision.
        """
        nodes, count = len(scores), len(sources)
        lane_weights, wanted = np.zeros((1, LANES), np.float32), np.zeros(len(self._paths), np.uint64)
        lane_weights[0, :count] = weights
        self._paths[:nodes], self._shares[:nodes], wanted[:nodes] = 0, 0, ~NONE
        self._paths[sources, np.arange(count)] = 1
        self._visits[:count], self._levels[1] = sources, count
        self._masks[:count] = np.uint64(1) << np.arange(count, dtype=np.uint64)
        wanted[sources] = ~self._masks[:count]
        state = self._paths, self._shares, wanted, self._visits, self._masks, self._levels, self._work
        if not (
            fitted := _search(
                *self._ways[:: -1 if backwards else 1], *self._graph, lane_weights, *state, scores, is_scaled
            )
        ):
            for array in self._work:
                array[:] = 0
        return fitted
