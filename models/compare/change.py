"""What changed between two runs, and what it did, in words."""

import math

from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.presets import preset_of
from models.results import Run


def what_changed(before: Experiment, after: Experiment) -> list[str]:
    """A phrase for each change. Switching augmentation on or off is one change, however many transforms."""
    changes, phrases = after.changes_from(before), []
    presets = preset_of(before), preset_of(after)
    if all(presets) and presets[0] != presets[1]:
        changes = {name: value for name, value in changes.items() if name not in TRANSFORMS}
        phrases.append(f"augmentation {presets[0]} → {presets[1]}")
    for name, value in changes.items():
        setting = SETTINGS[name]
        label = setting.label if setting.label[1].isupper() or name in ("l1", "l2") else setting.label.lower()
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
    before, after, when = baseline.outcome, run.outcome, ""
    if not baseline.state == run.state == "finished":
        shared = min(len(baseline.history), len(run.history))
        before, after, when = baseline.history[shared - 1], run.history[shared - 1], f" at epoch {shared}"
    text = (
        f"Validation accuracy {before.val_accuracy:.1%} → {after.val_accuracy:.1%} and loss "
        f"{before.val_loss:.2f} → {after.val_loss:.2f}{when}"
    )
    variance = sum(
        epoch.val_accuracy * (1 - epoch.val_accuracy) / each.experiment.validation_images
        for epoch, each in ((before, baseline), (after, run))
    )
    within = abs(after.val_accuracy - before.val_accuracy) <= 1.96 * math.sqrt(variance)
    return text + ("; the change in accuracy is within the margin of error." if within and not when else ".")
