"""Names for runs, which must tell them apart in a legend."""

from collections.abc import Mapping

from models.compare.tables import show_value
from models.config.experiment import AUGMENTATION, SETTINGS, Experiment, settings_in
from models.config.presets import PRESETS, preset_of
from models.config.recipes import RECIPES, recipe_of
from models.config.remedies import REMEDIES
from models.config.scene import OPENING, scene_of
from models.words import mid_sentence

_LONGEST = 40  # about what a legend shows


def suggested_name(experiment: Experiment, others: Mapping[str, Experiment]) -> str:
    """Such as "Dropout 0.5, batch norm". What the fewest `others` share comes first, and so is never cut."""
    theirs = [_traits(other) for other in others.values()]
    traits = sorted(_traits(experiment), key=lambda trait: sum(trait in each for each in theirs))
    shown = 1
    while shown < len(traits):
        if len(", ".join(traits[: shown + 1])) > _LONGEST and _name(traits, shown) not in others:
            break
        shown += 1
    return _name(traits, shown)


def _name(traits: list[str], shown: int) -> str:
    name = ", ".join(traits[:shown]) + (f" and {len(traits) - shown} more" if shown < len(traits) else "")
    return name[0].upper() + name[1:]


def _traits(experiment: Experiment) -> list[str]:
    """How it differs from its recipe or its opening scene."""
    traits, start = [], scene_of(experiment.dataset)
    if chosen := recipe_of(experiment):
        recipe = RECIPES[chosen.name]
        start = recipe.experiment(dataset=experiment.dataset, stage=chosen.stage)
        traits.append(mid_sentence(recipe.title) + (f", stage {chosen.stage}" if recipe.stages else ""))
    changes = experiment.changes_from(start)
    transforms = {each.name for each in settings_in(AUGMENTATION)} - {"augment_mode"}
    if transforms & set(changes) and (preset := preset_of(experiment)):
        changes = {name: value for name, value in changes.items() if name not in transforms}
        usual = PRESETS[preset] == REMEDIES["augmentation"].usual_for(experiment)
        traits.append("augmentation" if usual else f"{'no' if preset == 'none' else preset} augmentation")
    for name in sorted(changes, key=lambda name: SETTINGS[name].group != "Remedies"):
        setting, value = SETTINGS[name], changes[name]
        label = mid_sentence(setting.label)
        if name == "train_size":
            traits.append(f"{value:,} images")
        elif isinstance(value, bool):
            traits.append(label if value else f"no {label}")
        else:
            traits.append(setting.show(value) if name == "layers" else f"{label} {setting.show(value)}")
    traits = traits or ["no remedy"]
    if experiment.dataset != OPENING.dataset:
        traits.append(str(show_value("dataset", experiment.dataset)))
    return traits
