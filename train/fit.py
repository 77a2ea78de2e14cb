"""Fits a network for each fold, without that fold's rows, and one on all rows.

Reads float32 rows of (label, weight, fold, features...), and prints the networks in the form that model.ts loads.
"""

import base64
import json
import sys

import numpy

UNITS, STEPS, BATCH = 24, 3000, 512
RATE, DECAY, DROPOUT = 0.004, 2.0, 0.22

path, width, left_out = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
rows = numpy.fromfile(path, dtype="<f4").reshape(-1, width)
labels, weights, folds, features = rows[:, 0], rows[:, 1].astype("f8"), rows[:, 2], rows[:, 3:]
random = numpy.random.default_rng(1)

# Counts run from one to a million, so each feature is squashed around its usual size, and then standardised.
usual = features[random.choice(len(rows), 30000, p=weights / weights.sum())]
scales = numpy.array([numpy.median(abs(column[column != 0])) if column.any() else 1 for column in usual.T], "f4")
usual = usual / (abs(usual) + scales)
means, spreads = usual.mean(0), usual.std(0) + 0.05
inputs = (features / (abs(features) + scales) - means) / spreads


def fit(chances):
    """AdamW on the log loss. Rows are drawn by their weights, and inputs are dropped at random."""
    hidden = (0.04 * random.standard_normal((width - 3, UNITS))).astype("f4")
    output = (0.1 * random.standard_normal(UNITS)).astype("f4")
    parameters = [hidden, numpy.zeros(UNITS, "f4"), output, numpy.zeros(1, "f4")]
    momenta, squares = [0 * each for each in parameters], [0 * each for each in parameters]
    masks = (random.random((8 * BATCH, width - 3)) > DROPOUT).astype("f4") / (1 - DROPOUT)
    for step, batch in enumerate(random.choice(len(rows), (STEPS, BATCH), p=chances / chances.sum())):
        first = random.integers(7 * BATCH)
        given = inputs[batch] * masks[first : first + BATCH]
        units = numpy.maximum(given @ hidden + parameters[1], 0)
        errors = (1 / (1 + numpy.exp(-(units @ output + parameters[3]))) - labels[batch]) / BATCH
        blame = numpy.outer(errors, output) * (units > 0)
        rate = RATE * (1 - step / STEPS)
        hidden *= 1 - rate * DECAY
        for n, slope in enumerate([given.T @ blame, blame.sum(0), units.T @ errors, errors.sum(keepdims=True)]):
            momenta[n] = 0.9 * momenta[n] + 0.1 * slope
            squares[n] = 0.99 * squares[n] + 0.01 * slope**2
            parameters[n] -= rate * momenta[n] / (numpy.sqrt(squares[n] / (1 - 0.99 ** (step + 1))) + 1e-8)
    return parameters


def store(hidden, biases, output, bias):
    """The standardising is folded into the weights."""
    arrays = {
        "scales": scales,
        "weights": hidden / spreads[:, None],
        "biases": biases - (means / spreads) @ hidden,
        "outputs": numpy.append(output, bias),
    }
    return {name: base64.b64encode(array.astype("<f4").tobytes()).decode() for name, array in arrays.items()}


print(json.dumps([store(*fit(weights * (folds != fold))) for fold in left_out]))
