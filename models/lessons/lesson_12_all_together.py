"""All together."""

from itertools import accumulate, pairwise

from models.config.remedies import REMEDIES
from models.lessons import reading
from models.lessons.figures import Bars, Network, loss_curves
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import FEW_DIGITS
from models.lessons.trained import Trained, gain, loss_saved
from models.lessons.words import against, scores, worth
from models.plan import plan
from models.results import accuracy_change
from models.words import mid_sentence

STEPS = [REMEDIES[key] for key in ("early_stopping", "dropout", "batch_norm", "l2", "augmentation")]
NAMES = [remedy.name for remedy in STEPS]
LADDER = list(accumulate(STEPS, lambda before, remedy: remedy.turned_on(before), initial=FEW_DIGITS))
ALL, MORE = LADDER[-1], FEW_DIGITS.replace(train_size=400, epochs=30)
WITHOUT = {f"No {mid_sentence(remedy.name)}": remedy.turned_off(ALL) for remedy in reversed(STEPS)}


def starting_point(run: Trained) -> Finding:
    return Finding(
        f"With no remedy it scores {scores(run)}.", [loss_curves("The starting point: 100 digits", run)]
    )


def step_by_step(first: Trained, last: Trained, *between: Trained) -> Finding:
    steps = dict(zip(NAMES, pairwise([first, *between, last]), strict=True))
    gains = {name: gain(*pair) for name, pair in steps.items()}
    most = max(gains, key=gains.__getitem__)
    words = f"That step was worth {worth(*steps[most])}, and all five together {worth(first, last)}."
    unclear = [
        mid_sentence(name) for name, (a, b) in steps.items() if accuracy_change(a.run, b.run).within_noise
    ]
    if unclear:
        words += f" Too close to call: {', '.join(unclear)}."
    bars = Bars("What each step added", gains, "Points of validation accuracy", "+.1f", chosen=most)
    return Finding(words, [bars], NAMES.index(most))


def beside_more_data(first: Trained, last: Trained, more: Trained) -> Finding:
    runs = {"100 digits": first, "100 digits, five remedies": last, "400 digits, no remedy": more}
    values = {name: each.run.test_accuracy for name, each in runs.items()}
    plain, remedied, larger = values.values()
    return Finding(
        f"On images that chose nothing, the five remedies were worth {100 * (remedied - plain):+.1f} points, "
        f"and 300 more digits {100 * (larger - plain):+.1f}. You need not choose: they can be combined.",
        [Bars("Test accuracy", values, "Accuracy", ".1%", 1.1, "100 digits, five remedies")],
    )


LESSON = Lesson(
    number=12,
    title="All together",
    summary="Fix an overfit network one change at a time, and see what each was worth.",
    cover=lambda: Network("The network with every remedy", plan(ALL)),
    paragraphs=[
        "Here is a network that overfits, and you now know five things to try. It is tempting to switch them "
        "all on and admire the result. But then you would not know which helped, which did nothing, and "
        "which did harm that the others hid.",
        "So we add them one at a time. Every run has the same **seed**, the number that fixes the split, the "
        "starting weights and every other random choice. That leaves only the remedy to make the difference.",
    ],
    picture=View(starting_point, [FEW_DIGITS]),
    question="We add these remedies in this order, keeping each. Which step will add most validation "
    "accuracy?",
    options=NAMES,
    comparison=View(step_by_step, [FEW_DIGITS, ALL, *LADDER[1:-1]], ["no remedy", "all five remedies"]),
    controls=[
        Control(
            "Take one away",
            "What a step adds depends on what came before it. The other fair question is what you lose "
            "without it.",
            "All five, but",
            against("all five remedies", ALL, WITHOUT),
        ),
        Control(
            "Reveal the test score",
            "All the choices are made, so now we may look. Beside our five remedies is the one that needs "
            "no cleverness: more data.",
            "",
            {"": View(beside_more_data, [FEW_DIGITS, ALL, MORE])},
        ),
    ],
    takeaway="""
A checklist for your own network:
1. Shuffle, split three ways, and scale the inputs.
2. Make sure that it can fit the training set.
3. Plot both losses, and turn on early stopping.
4. If it overfits, get more data, then augment.
5. Then try dropout or L2 regularisation, one change at a time.
6. Check small gains on several seeds.
7. Reveal the test score once.
""".strip(),
    myths={
        "We changed five things, and it shows that dropout works.": "It shows that the five together work. "
        "Credit goes only to a change that was tested alone."
    },
    code="""
for seed in range(5):
    for dropout in (0, 0.5):  # one change
        keras.utils.set_random_seed(seed)
        model = build_model(dropout)
        model.fit(x_train, y_train, epochs=60)
        print(seed, dropout, model.evaluate(x_val, y_val))
""",
    reading=[reading.OVERFIT_AND_UNDERFIT, reading.CS231N],
    playground=[ALL, FEW_DIGITS],
    claims=[
        Claim(gain, [FEW_DIGITS, ALL], text="The five remedies together raise validation accuracy", above=0),
        Claim(loss_saved, [FEW_DIGITS, ALL], text="They lower validation loss", above=0, unit="loss"),
        Claim(gain, LADDER[-2:], text="Augmentation still adds to the other four", above=0),
    ],
)
