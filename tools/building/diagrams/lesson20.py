from .canvas import Canvas


def one_answer() -> Canvas:
    canvas = Canvas(330)
    steps = [
        ("The ferry leaves at noon, from Pier Six.\nWhen does the ferry leave?", "blue"),
        ("…from Pier Six. Question: When does\nthe ferry leave? Answer:", "blue"),
        ("The model gives each answer a chance:\n“noon”, “at noon” or “Pier Six”", "grey"),
        ("It answers “at noon”. The reference\nis “noon”, so the mark is 0.", "blue"),
    ]
    choices = ["1. Which\nquestions?", "2. Which\nwording?", "", "3. Which\ndraw?"]
    for step, ((label, colour), choice) in enumerate(zip(steps, choices, strict=True)):
        top = 14 + 82 * step
        canvas.box(16, top, 304, 56, label, colour, small=True)
        if step:
            canvas.arrow((168, top - 24), (168, top - 2))
        if choice:
            canvas.box(354, top, 110, 56, choice, "orange", dashed=True)
            canvas.arrow((352, top + 28), (323, top + 28), colour="orange")
        else:
            canvas.text(409, top + 28, "the model\nnever changes", "grey", small=True)
    return canvas


def average_pair_cluster() -> Canvas:
    canvas = Canvas(322)
    baseline = ["1111", "0100", "0000", "1101", "1111", "0010"]
    candidate = ["1111", "1101", "0010", "0101", "1111", "0000"]
    headings = {
        150: "1. Average\nthe samples",
        322: "2. Pair by\nquestion",
        420: "3. Cluster\nby passage",
    }
    for x, heading in headings.items():
        canvas.text(x, 28, heading, bold=True)
    for x, heading in {82: "baseline", 216: "candidate", 322: "gain", 420: "total"}.items():
        canvas.text(x, 66, heading, "grey", small=True)
    for passage in range(2):
        top, total = 82 + 106 * passage, 0.0
        canvas.box(12, top, 456, 96, colour="grey")
        for k in range(3):
            y, means = top + 20 + 28 * k, []
            for left, marks in [(30, baseline[3 * passage + k]), (164, candidate[3 * passage + k])]:
                for sample, mark in enumerate(marks):
                    canvas.dot(left + 17 * sample, y, radius=5.5, hollow=mark == "0")
                means.append(marks.count("1") / 4)
                canvas.text(left + 68, y, f"{means[-1]:.2f}", anchor="start")
            gain = means[1] - means[0]
            total += gain
            canvas.text(342, y, _signed(gain), anchor="end")
            canvas.line((352, y), (380, top + 48))
        canvas.box(382, top + 28, 76, 40, _signed(total), "orange")
    canvas.dot(30, 304, radius=5.5)
    canvas.text(42, 304, "right", "grey", anchor="start", small=True)
    canvas.dot(96, 304, radius=5.5, hollow=True)
    canvas.text(108, 304, "wrong", "grey", anchor="start", small=True)
    canvas.text(
        466, 304, "a line is a question, a grey box a passage", "grey", anchor="end", small=True
    )
    return canvas


def _signed(number: float) -> str:
    return f"{number:+.2f}".replace("-", "−") if number else "0"
