import numpy as np

from lesson_suite import LessonChecks

ALPHA = "c = config | {'network': settings | {'alpha': 0.2}}\n"
READ = "read = lambda r: {k[9:]: v for k, v in r.recipe.items() if k.startswith('network__')}\n"


LOSSES = """
from seedlab_checks.lesson16 import _cancer_losses
a, b, c = _cancer_losses(json.dumps(settings))
"""


class TestExperimentRecord(LessonChecks):
    name = "16-experiment-record"
    wrong_answers = {
        1: [
            ("stronger_penalty = original", "Expected a record"),
            ("stronger_penalty = run(config | {'alpha': 0.2}, imports, 'more')", "alpha set to"),
            (ALPHA + "stronger_penalty = run(c, tidied, 'more')", "data"),
            (ALPHA + "stronger_penalty = run(c | {'seeds': [1, 2]}, imports, 'more')", "seeds"),
            (ALPHA + "stronger_penalty = run(c, imports, 'baseline')", "describe the change"),
        ],
        2: [
            ("rebuild = seedlab.Network(**settings)", "a function"),
            ("rebuild = lambda r: seedlab.Network(**settings)", "Read every setting"),
            ("rebuild = lambda r: seedlab.import_recipe(seedlab.Network)", "no pipeline"),
            (READ + "rebuild = lambda r: seedlab.Network(**read(r))", "random_state unset"),
        ],
        3: [
            (LOSSES + "mean_losses = [a, a, a]", "Wipe both states"),
            (LOSSES + "mean_losses = [a, c, c]", "Load a copy"),
            (LOSSES + "mean_losses = [a, b, c + 0.01]", "Check the split"),
            (LOSSES + "mean_losses = c - a", "Expected 3 numbers"),
        ],
    }

    def test_the_note_gives_another_score(self, lesson):
        assert abs(lesson.original.scores().mean() - lesson.from_note.scores().mean()) > 0.005

    def test_the_record_agrees_with_the_dictionary(self, lesson):
        fields, by_hand = lesson.baseline.fields, lesson.by_hand
        assert list(fields) == list(by_hand)
        assert by_hand["Data"] in fields["Data"]
        assert by_hand["Seeds"] == lesson.baseline.seeds
        assert lesson.split.fingerprint in fields["Evaluation"]
        assert by_hand["Result"].removesuffix(")") in fields["Result"]
        assert by_hand["Environment"] in fields["Environment"]

    def test_the_log_gives_the_record_back(self, lesson):
        assert lesson.before == lesson.baseline

    def test_the_note_differs_only_by_defaults(self, lesson):
        defaults = lesson.seedlab.Network().get_params()
        assert len(lesson.forgotten) == 5
        for name, value in lesson.forgotten["after"].items():
            assert value == defaults[name.removeprefix("recipe: network__")]

    def test_the_file_repeats_the_baseline_exactly(self, lesson):
        assert lesson.again.results == lesson.baseline.results
        assert lesson.show_difference(lesson.baseline, lesson.again).empty

    def test_the_record_shows_both_edits_and_the_file_neither(self, lesson, folder):
        changed = lesson.show_difference(lesson.baseline, lesson.tinkered).index
        assert set(changed) == {"recipe: network__learning_rate_init", "data", "splits"}
        saved = lesson.json.loads((folder / lesson.config_file).read_text())
        assert saved["network"] == lesson.settings != lesson.in_memory["network"]

    def test_only_the_complete_checkpoint_resumes_exactly(self, lesson):
        gaps = lesson.drift["largest probability gap"]
        assert gaps["nothing"] == 0
        assert (gaps.drop("nothing") > 0.02).all()

    def test_the_curve_jumps_at_the_checkpoint_and_recovers(self, lesson):
        curves = lesson.curves
        assert curves["nothing"].equals(curves["unbroken"])
        assert curves["both"][:20].equals(curves["unbroken"][:20])
        assert curves["both"][21] > curves["unbroken"][21]
        assert curves["both"][40] < curves["unbroken"][40]

    def test_order_changes_a_sum_but_rounding_does_not_change_this_model(self, lesson):
        assert 0 < abs(lesson.left_first - lesson.right_first) < 1e-15
        assert lesson.nudged["largest probability gap"] < 1e-9
        assert lesson.nudged["labels changed"] == 0

    def test_many_orders_give_many_totals_that_are_all_close(self, lesson):
        assert lesson.totals.nunique() > 30
        assert 1e-11 < np.ptp(lesson.totals) < 1e-9

    def test_most_runs_from_the_note_are_lower(self, as_printed):
        assert (as_printed.from_note.scores() < as_printed.original.scores()).mean() > 0.5

    def test_the_file_still_relies_on_defaults(self, as_printed):
        assert {"activation", "solver"} <= set(as_printed.optional["left_out"])

    def test_on_real_data_only_the_complete_checkpoint_keeps_the_score(self, as_printed):
        losses = as_printed.solutions[2]["losses"]
        assert losses["complete"].equals(losses["unbroken"])
        assert (losses["both lost"] > losses["unbroken"]).all()

    def test_the_rebuilt_network_gives_the_original_scores(self, lesson, as_printed):
        network = as_printed.solutions[1]["rebuild"](lesson.baseline)
        recipe = lesson.make_pipeline(lesson.StandardScaler(), network)
        runs = lesson.seedlab.sweep(recipe, lesson.split, lesson.baseline.seeds)
        np.testing.assert_array_equal(runs.scores(), lesson.original.scores())
