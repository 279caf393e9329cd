"""A run's task and its result, in one line."""

from models.data.split import split
from models.diagnosis.trend import WIDE_GAP
from models.errors import InputError
from models.results import Run
from models.words import count, percent

_KINDS = {
    "flowers": "kinds of flower",
    "digits": "digits",
    "mnist": "digits",
    "fashion": "kinds of clothing",
    "fashion-mnist": "kinds of clothing",
}


def headline(run: Run, marks: tuple[str, str] = ("{}", "{}")) -> str:
    """`marks` wrap the training accuracy and the validation accuracy. It holds no words of a user's."""
    try:
        sets = split(run.experiment)
    except InputError:
        return "This experiment cannot be trained as it stands"
    noun = "photo" if sets.train.dataset.image_shape[2] == 3 else "image"
    noisy = (sets.train.labels != sets.train.true_labels).any()
    studied = count(len(sets.train), f"partly mislabelled {noun}" if noisy else noun)
    task = f"{studied} of {len(sets.classes):,} {_KINDS.get(run.experiment.dataset, 'classes')}"
    if run.active:
        return f"A network is studying {task}. Will it recognise {noun}s it has never seen?"
    if run.state == "failed":
        return f"This network could not be trained on {task}"
    if not run.history:
        return f"A network is ready to study {task}. Will it recognise new ones?"
    if run.diverged:
        return f"A network studied {task}, but its training diverged"
    if run.state == "stopped":
        return f"A network was studying {task}, and was stopped after {count(len(run.history), 'epoch')}"
    train, val = run.outcome.train_accuracy, run.outcome.val_accuracy
    seen, unseen = marks[0].format(percent(train)), marks[1].format(percent(val))
    link, only = ("but", "only ") if train - val > WIDE_GAP else ("and", "")
    if noisy:  # training accuracy counts the labels that it was told
        return f"A network studied {task}: it repeats {seen}, {link} gets {only}{unseen} of new ones right"
    return f"A network studied {task}: it gets {seen} of them right, {link} {only}{unseen} of new ones"
