import ast
import dataclasses
import math
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from components.course.charts import chart
from components.course.covers import cover_html
from models.data.catalog import EMBEDDED
from models.lessons import plane
from models.lessons.course import LESSONS
from models.lessons.figures import Images, Network
from models.lessons.glossary import GLOSSARY
from models.lessons.trained import Trained
from models.lessons.words import compared
from models.plan import plan
from models.results import Details, Epoch, Run
from models.room.slides import slides_of

each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


class MadeUp:
    """Stands in for the runner, with outcomes that no real training would give."""

    def __init__(self, seed):
        self.rng, self.made = np.random.default_rng(seed), {}

    def trained(self, experiment, accuracy=None, loss=None):
        history = [Epoch(n, *self.rng.random(7).tolist()) for n in range(1, experiment.epochs + 1)]
        if accuracy is not None:
            history[-1] = Epoch(experiment.epochs, 0.1, 1, loss, accuracy, 0.1, 1, loss)
        images = experiment.validation_images
        right = np.arange(images) < min(images - 1, round(history[-1].val_accuracy * images))
        run = Run(experiment, "finished", tuple(history), kept_epoch=len(history), test_accuracy=0.5)
        return Trained(dataclasses.replace(run, val_correct=right.tobytes()), self)

    def details(self, run):
        planned, rng = plan(run.experiment), self.rng
        classes, labels = len(planned.split.classes), planned.split.val.labels
        shapes = [s for layer in planned.layers for s in layer.trainable_shapes + layer.statistics_shapes]
        weights = [rng.normal(size=shape) for shape in shapes]
        right = np.frombuffer(run.val_correct, bool)
        answers = np.eye(classes)[np.where(right, labels, (labels + 1) % classes)]
        return Details(
            weights, weights, answers, answers, rng.integers(classes, size=(len(run.history), planned.scored))
        )

    def call(self, _, layers, weights, images, raw_pixels, wanted):
        return {
            each.name: self.rng.random((len(images), *each.shape)) for each in layers if each.name in wanted
        }


def test_the_lessons_are_numbered_as_their_files_are():
    files = sorted(Path(plane.__file__).parent.glob("lesson_*.py"))
    assert list(LESSONS) == [int(path.stem.split("_")[1]) for path in files] == list(range(1, len(files) + 1))


def test_no_slide_is_headed_by_a_bare_word_that_needs_its_control():
    slides = [slide for number in LESSONS for slide in slides_of(number, voting=False)]
    assert not {"None", "On", "Off", "Yes", "No"} & {slide.position for slide in slides}


def test_every_run_is_short_and_on_embedded_data():
    shown = [each for lesson in LESSONS.values() for each in lesson.experiments()]
    assert all(each.dataset in EMBEDDED and plan(each).seconds < 5 for each in shown)


def test_each_term_of_the_glossary_is_explained_in_bold_exactly_once():
    texts = [
        text for each in LESSONS.values() for text in (*each.paragraphs, *(c.text for c in each.controls))
    ]
    bold = [term.lower() for text in texts for term in re.findall(r"\*\*(.+?)\*\*", text)]
    assert sorted(bold) == sorted(map(str.lower, GLOSSARY))


def test_each_card_has_a_picture_of_its_own_with_words_for_it():
    covers = [cover_html(lesson) for lesson in LESSONS.values()]
    assert len(set(covers)) == len(LESSONS)
    assert all(re.search(r'(alt|aria-label)="[^"]{10}', each) for each in covers)


@each_lesson
def test_claims_are_about_runs_that_the_lesson_shows(lesson):
    ast.parse(lesson.code)
    assert lesson.claims
    assert lesson.network in (None, *lesson.comparison.needs)
    assert all(claim.bounds and set(claim.needs) <= set(lesson.experiments()) for claim in lesson.claims)


@each_lesson
def test_every_view_has_words_and_pictures_however_its_runs_go(lesson):
    for view in lesson.views:
        finding = view.compute(3, MadeUp(lesson.number).trained)
        assert finding.words
        assert not re.search(r"\bnan\b|[{}]", finding.words)
        assert 0 <= finding.answer < len(lesson.options)
        if view in (lesson.picture, lesson.comparison, *(control.opening for control in lesson.controls)):
            charts = [chart(each, 1) for each in finding.figures if not isinstance(each, Images | Network)]
            assert all(each.to_dict() for each in charts)  # validated against Vega-Lite's schema


@pytest.mark.parametrize(
    ("accuracy", "loss", "option", "words"),
    [
        (0.9, 0.5, "rises", "rose from 70.0% to 90.0%: +20.0 ± 4.1 points. Validation loss fell from 1.00"),
        (0.5, 2.0, "falls", "fell from 70.0% to 50.0%: −20.0 ± 4.1 points. Validation loss rose from 1.00"),
        (0.702, 1.0, "stays", "+0.2 ± 0.6 points (too close to call). Validation loss stayed at 1.00"),
        (0.1, math.nan, "falls", "The new run diverged"),
    ],
)
def test_the_answer_follows_the_runs(accuracy, loss, option, words):
    lesson, made_up = LESSONS[8], MadeUp(0)
    before, after = lesson.comparison.needs
    runs = {before: made_up.trained(before, 0.7, 1.0), after: made_up.trained(after, accuracy, loss)}
    assert option in lesson.options[lesson.comparison.compute(0, runs.__getitem__).answer]
    assert words in compared(*runs.values())


@pytest.mark.parametrize(
    ("copies", "new", "option"),
    [
        (0.8, 0.8, "Both"),
        (0.8, 0.7, "Only the copies"),
        (0.7, 0.8, "Only the new digits"),
        (0.7, 0.7, "Neither"),
    ],
)
def test_a_question_about_two_changes_names_those_that_helped(copies, new, option):
    lesson, made_up = LESSONS[5], MadeUp(0)
    accuracies = dict(zip(lesson.comparison.needs, (copies, new, 0.7), strict=True))
    finding = lesson.comparison.compute(0, lambda each: made_up.trained(each, accuracies[each], 1.0))
    assert lesson.options[finding.answer] == option


def test_the_plane_classifier_is_logistic_regression():
    fit = plane.Fit(3, seed=2)
    (points, labels), (new, _) = fit.data, plane.sample(2, "new", 1000)

    def terms(points):
        return np.stack([points[:, 0] ** i * points[:, 1] ** j for i in range(4) for j in range(4 - i)], 1)

    found = optimize.minimize(
        lambda w: np.logaddexp(0, (1 - 2 * labels) * (terms(points) @ w)).sum(), np.zeros(10)
    )
    assert np.mean((terms(new) @ found.x > 0) == fit.answers(new)) > 0.995
