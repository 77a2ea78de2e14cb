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

roots, features, values, skips = [], [], [], []


def flatten(node):
    at = len(features)
    features.append(node.get("split_feature", -1))
    values.append(node["threshold"] if "threshold" in node else node["leaf_value"])
    skips.append(0)
    if "threshold" in node:
        flatten(node["left_child"])
        skips[at] = len(features) - at
        flatten(node["right_child"])


for tree in booster.dump_model()["tree_info"]:
    roots.append(len(features))
    flatten(tree["tree_structure"])

arrays = {"roots": (roots, "<i4"), "features": (features, "<i2"), "values": (values, "<f4"), "skips": (skips, "<u2")}
print(json.dumps({name: base64.b64encode(numpy.array(*array).tobytes()).decode() for name, array in arrays.items()}))
