from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from verify.report.site.layout import components, layout

NODES = [f"n{k}" for k in range(14)]
acyclic = st.lists(st.sampled_from(list(combinations(NODES, 2))), unique=True, max_size=30)


@given(acyclic)
def test_boxes_never_overlap_and_edges_run_rightward_between_them(edges):
    parts = components(NODES, edges)
    assert sorted(node for part in parts for node in part) == sorted(NODES)
    for part in parts:
        placed = layout(part, [edge for edge in edges if edge[0] in part])
        places = placed.places.values()
        assert all(0 <= k < placed.columns and 0.499 < y < placed.rows - 0.499 for k, y in places)
        assert all(k != j or abs(y - z) > 0.999 for (k, y), (j, z) in combinations(places, 2))
        for (a, b), route in placed.routes.items():
            assert (route[0], route[-1]) == (placed.places[a], placed.places[b])
            assert all(j == k + 1 for (k, _), (j, _) in pairwise(route))
            assert all(k != j or abs(y - z) > 0.6 for k, y in route[1:-1] for j, z in places)


def test_a_tree_has_no_crossing():
    edges = [("r", "a"), ("r", "b"), ("b", "b1"), ("a", "a1"), ("b", "b2"), ("a", "a2")]
    placed = layout(["b1", "a1", "r", "b2", "a", "a2", "b"], edges).places
    leaves = sorted(["a1", "a2", "b1", "b2"], key=placed.get)
    assert [leaf[0] for leaf in leaves[::2]] == sorted("ab", key=placed.get)
    assert leaves[0][0] == leaves[1][0]
