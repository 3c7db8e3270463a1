from itertools import combinations

from .canvas import Canvas


def same_score() -> Canvas:
    canvas = Canvas(236)
    truth = [1, 1, 1, 0, 0, 0, 0, 0]
    old, new = [1, 0, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 0, 1, 0, 0]
    canvas.text(240, 20, "Does the batch need review?", bold=True)
    for y, name, labels in [(44, "truth", truth), (96, "old model", old), (140, "new model", new)]:
        canvas.text(92, y + 17, name, anchor="end")
        right = [label == true for label, true in zip(labels, truth, strict=True)]
        for k, label in enumerate(labels):
            colour = "grey" if labels is truth else "blue" if right[k] else "orange"
            word = "yes" if label else "no"
            canvas.box(102 + 39 * k, y, 35, 34, word, colour, small=True, dashed=not right[k])
        if labels is not truth:
            canvas.text(444, y + 17, f"{sum(right)} of {len(right)}\nright", small=True)
    differ = [k for k in range(len(truth)) if old[k] != new[k]]
    for k in differ:
        canvas.arrow((119.5 + 39 * k, 202), (119.5 + 39 * k, 180), colour="orange")
    canvas.text(236, 217, f"{len(differ)} answers differ", "orange", bold=True)
    return canvas


def pairs() -> Canvas:
    canvas = Canvas(250)
    review, passes = [(56, 75), (56, 175)], [(216, 32), (276, 125), (216, 218)]
    for a, b in combinations(review + passes, 2):
        if (a in review) == (b in review):
            canvas.line(a, b, dashed=True)
        else:
            canvas.line(a, b, colour="orange", width=2.5)
    for runs, label, colour in [(review, "review", "blue"), (passes, "pass", "grey")]:
        for x, y in runs:
            canvas.box(x - 34, y - 16, 68, 32, label, colour)
    canvas.line((375, 56), (425, 56), colour="orange", width=2.5)
    canvas.text(400, 86, "2 × 3 = 6 pairs\ndisagree", "orange", bold=True)
    canvas.line((375, 156), (425, 156), dashed=True)
    canvas.text(400, 186, "4 pairs\nagree", "grey")
    return canvas
