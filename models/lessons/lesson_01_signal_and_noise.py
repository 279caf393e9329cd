"""Signal and noise."""

from bisect import bisect
from functools import partial

from models.lessons import plane, reading
from models.lessons.figures import Lines, Plane
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.plane import Fit, bias_and_variance
from models.lessons.setups import CLOTHES

STRAIGHT, MODEST, FLEXIBLE = 1, 3, 14
DEGREES = (1, 2, 3, 4, 6, 8, 11, 14)


def decision_boundary(title: str, fit: Fit, new: bool = False) -> Plane:
    points, labels = plane.sample(fit.seed, "new", plane.NEW_POINTS) if new else fit.data
    points, labels = points[: plane.POINTS], labels[: plane.POINTS]
    return Plane(title, points, labels, [fit.region], fit.answers(points) != labels)


def the_rule(seed: int) -> Finding:
    points, labels = Fit(MODEST, seed).data
    rule, noise = plane.true_region(), plane.truth(points) != labels
    return Finding(
        f"The wave is the signal: triangles belong above it, circles below. The {noise.sum()} ringed points "
        "are the noise. A model sees only the points, with no wave and no rings.",
        [Plane("One hundred examples, and the rule behind them", points, labels, [rule], noise)],
    )


def modest_or_flexible(seed: int) -> Finding:
    modest, flexible = Fit(MODEST, seed), Fit(FLEXIBLE, seed)
    return Finding(
        f"Rings mark each model’s mistakes. On the points that they learned from, the modest model scores "
        f"{modest.train_accuracy:.0%} and the flexible one {flexible.train_accuracy:.0%}. On "
        f"{plane.NEW_POINTS:,} new points they score {modest.new_accuracy:.0%} and "
        f"{flexible.new_accuracy:.0%}. A detour made to catch one noisy point misleads every new point "
        "that lands in it.",
        [
            decision_boundary(f"{name}: {fit.parameters} parameters", fit)
            for name, fit in (("Modest", modest), ("Flexible", flexible))
        ],
        bisect([-0.02, 0.02], modest.new_accuracy - flexible.new_accuracy),
    )


def at_degree(degree: int, seed: int) -> Finding:
    fits = {each: Fit(each, seed) for each in DEGREES}
    fit, best = fits[degree], max(fits.values(), key=lambda each: each.new_accuracy)
    series: dict[str, dict[float, float]] = {
        "Training": {each.parameters: each.train_accuracy for each in fits.values()},
        "New points": {each.parameters: each.new_accuracy for each in fits.values()},
    }
    return Finding(
        f"With {fit.parameters} parameters: {fit.train_accuracy:.0%} on the training points and "
        f"{fit.new_accuracy:.0%} on new ones. Here {best.parameters} parameters do best. Even the true rule "
        f"would score only {1 - plane.NOISE:.0%}, since new points are noisy too.",
        [
            decision_boundary("The training points", fit),
            decision_boundary("New points, the same boundary", fit, new=True),
            Lines("Every size", series, "Accuracy", "Parameters", 1, True, {"this one": fit.parameters}, 0.5),
        ],
    )


def refits(degree: int, seed: int) -> list[Fit]:
    return [Fit(degree, seed, draw) for draw in range(9)]


def fresh_samples(seed: int) -> Finding:
    figures = []
    for name, degree in {"Straight": STRAIGHT, "Modest": MODEST, "Flexible": FLEXIBLE}.items():
        fits = refits(degree, seed)
        bias, variance = bias_and_variance(fits)
        regions = [fit.region for fit in fits]
        title = f"{name}: bias {bias:.0%}, variance {variance:.0%}"
        figures.append(Plane(title, *plane.sample(seed, "none", 0), regions))
    return Finding(
        "Bias here is the share of the square where the majority of the nine is wrong about the wave. "
        "Variance is the share where a typical one disagrees with that majority.",
        figures,
    )


def advantage_over(degree: int, seed: int) -> float:
    return 100 * (Fit(MODEST, seed).new_accuracy - Fit(degree, seed).new_accuracy)


def tradeoff(seed: int) -> float:
    bias, variance = bias_and_variance(refits(STRAIGHT, seed))
    less_bias, more_variance = bias_and_variance(refits(FLEXIBLE, seed))
    return 100 * min(bias - less_bias, more_variance - variance)


LESSON = Lesson(
    number=1,
    title="Signal and noise",
    summary="What overfitting is, seen in a hundred circles and triangles.",
    cover=lambda: the_rule(0).figures[0],
    paragraphs=[
        "Every set of examples is a mixture. Part of it is **signal**: the pattern that will also hold for "
        "the next example. The rest is **noise**: slips and accidents that belong to these examples alone.",
        "A model learns by adjusting numbers, its **parameters**, until its answers match the examples. "
        "Here it must draw a boundary between circles and triangles. The more parameters it has, the more "
        "that boundary can bend. Nothing tells it which points are noise.",
        "A model too stiff to follow the signal is **underfitting**. One that follows the noise as well, "
        "and does worse on new examples for it, is **overfitting**.",
    ],
    picture=View(the_rule),
    question="Two models learn from these points. A modest one can draw only a gentle curve. A flexible one "
    "can twist round nearly every point. Which will be right more often about *new* points?",
    options=["The flexible one", "They are about equal", "The modest one"],
    comparison=View(modest_or_flexible),
    controls=[
        Control(
            "From too simple to too flexible",
            "Slide to the right, and watch the rings vanish from the training points. Do they vanish from "
            "the new ones?",
            "Parameters",
            {str(Fit(degree, 0).parameters): View(partial(at_degree, degree)) for degree in DEGREES},
        ),
        Control(
            "Two ways to be wrong",
            "Each model is trained nine times, on nine fresh samples, and all nine boundaries are drawn. "
            "Making the same mistake every time is **bias**. Giving a different answer for every sample is "
            "**variance**.",
            "",
            {"": View(fresh_samples)},
        ),
    ],
    takeaway="Fitting the examples is easy, and is not the goal. Judge a model only on examples that it has "
    "never seen.",
    code="""
model.fit(x_train, y_train, epochs=30)

model.evaluate(x_train, y_train)  # flatters the model
model.evaluate(x_new, y_new)      # what you can expect
""",
    reading=[reading.POLYNOMIALS],
    playground=[CLOTHES],
    claims=[
        Claim(
            partial(advantage_over, STRAIGHT),
            text="The modest curve beats a straight line on new points",
            above=0,
        ),
        Claim(partial(advantage_over, FLEXIBLE), text="It also beats the flexible curve", above=0),
        Claim(
            tradeoff, text="Flexibility both lowers bias and raises variance (the smaller change)", above=0
        ),
    ],
)
