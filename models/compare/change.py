"""What changed between two runs, and what it did, in words."""

from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.presets import preset_of
from models.results import Run, accuracy_change
from models.words import mid_sentence, show_change


def what_changed(before: Experiment, after: Experiment) -> list[str]:
    """A phrase for each change. Switching augmentation on or off is one change, however many transforms."""
    changes, phrases = after.changes_from(before), []
    presets = preset_of(before), preset_of(after)
    if all(presets) and presets[0] != presets[1]:
        changes = {name: value for name, value in changes.items() if name not in (*TRANSFORMS, "fill")}
        phrases.append(f"augmentation {presets[0]} → {presets[1]}")
    for name, value in changes.items():
        setting = SETTINGS[name]
        label = mid_sentence(setting.label)
        if name in ("layers", "dataset"):
            phrases.append(f"another {label.removeprefix('own ')}")
        elif isinstance(value, bool):
            phrases.append(f"{label} {setting.show(value)}")
        else:
            phrases.append(f"{label} {setting.show(getattr(before, name))} → {setting.show(value)}")
    return phrases


def what_it_did(baseline: Run, run: Run) -> str:
    """Finished runs are compared as they ended, and unfinished ones at the same epoch."""
    if not baseline.history or not run.history or run.diverged or baseline.diverged:
        return ""
    before, after = baseline.outcome, run.outcome
    judgement = when = ""
    if baseline.state == run.state == "finished":
        judgement = f" ({_judgement(baseline, run)})"
    else:
        shared = min(len(baseline.history), len(run.history))
        before, after, when = baseline.history[shared - 1], run.history[shared - 1], f" at epoch {shared}"
    return (
        f"Validation accuracy {before.val_accuracy:.1%} → {after.val_accuracy:.1%}{judgement} and loss "
        f"{before.val_loss:.2f} → {after.val_loss:.2f}{when}."
    )


def _judgement(baseline: Run, run: Run) -> str:
    if not run.experiment.same_task(baseline.experiment):
        return "different tasks, so not comparable"
    change = accuracy_change(baseline, run)
    if change.within_noise:
        return f"{show_change(change)}, {change.verdict}"
    if not run.experiment.same_validation_set(baseline.experiment):  # another seed is no improvement
        return f"{show_change(change)}, on different images"
    return f"{show_change(change)}, so it {change.verdict}"
