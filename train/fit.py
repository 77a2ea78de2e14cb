"""Fits one forest. Reads float32 rows of (label, weight, features...) and prints the stored form that model.ts loads."""

import base64
import json
import sys

import lightgbm
import numpy

path, width, options = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
rows = numpy.fromfile(path, dtype="<f4").reshape(-1, width)
booster = lightgbm.train(
    {"objective": "cross_entropy", "seed": 1, "deterministic": True, "force_col_wise": True, "verbose": -1, **options},
    lightgbm.Dataset(rows[:, 2:].copy(), label=rows[:, 0].copy(), weight=rows[:, 1] / rows[:, 1].mean()),
)

roots, nodes = [], []


def flatten(node):
    if "leaf_value" in node:
        nodes.append((0, 0, node["leaf_value"]))
        return
    at = len(nodes)
    nodes.append(None)
    flatten(node["left_child"])
    nodes[at] = (len(nodes) - at, node["split_feature"], node["threshold"])
    flatten(node["right_child"])


def encode(values, layout):
    return base64.b64encode(numpy.array(values, layout).tobytes()).decode()


for tree in booster.dump_model()["tree_info"]:
    roots.append(len(nodes))
    flatten(tree["tree_structure"])

print(json.dumps({"roots": encode(roots, "<i4"), "nodes": encode(nodes, "<u2,<u2,<f4")}))
