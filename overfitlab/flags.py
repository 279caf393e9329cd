"""Command-line flags for an experiment's settings."""

import argparse
from collections.abc import Iterable

from models.config.experiment import MODELS, SETTINGS, Experiment
from models.config.recipes import RECIPES
from models.config.setting import Setting, Value
from models.errors import InputError


def add_flags(parser: argparse.ArgumentParser, settings: Iterable[Setting]) -> None:
    groups: dict[str, argparse._ArgumentGroup] = {}
    for each in settings:
        if each.group not in groups:
            groups[each.group] = parser.add_argument_group(each.group)
        group = groups[each.group]
        help = each.help + (f" Default: {each.default}." if each.default else "")
        if isinstance(each.default, bool):
            group.add_argument(each.flag, action=argparse.BooleanOptionalAction, help=help)
        else:
            metavar = "|".join(each.choices) or {int: "N", float: "X", str: "TEXT"}[type(each.default)]
            group.add_argument(each.flag, metavar=metavar, help=help)


def given_settings(arguments: argparse.Namespace) -> dict[str, Value]:
    """The settings that the command line spelled out, checked."""
    return {
        name: SETTINGS[name].parse(str(value))
        for name, value in vars(arguments).items()
        if name in SETTINGS and value is not None
    }


def add_experiment_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", choices=MODELS, help="A ready-made network. Default: small-convnet.")
    parser.add_argument("--recipe", choices=RECIPES, metavar="NAME", help=f"One of {', '.join(RECIPES)}.")
    parser.add_argument("--full-size", action="store_true", help="The recipe at its published size.")
    parser.add_argument("--stage", type=int, metavar="N", help="One of the recipe's stages, from 1.")
    add_flags(parser, SETTINGS.values())


def experiment_from(arguments: argparse.Namespace, *, needs_data: bool = True) -> Experiment:
    """The recipe, then the model, then single settings. Sizes not spelled out shrink to fit the data."""
    from models.data import catalog
    from models.data.public import PUBLIC, stored_path
    from models.data.recipe_sizes import to_fit
    from models.data.split import clamp_sizes

    given = given_settings(arguments)
    if "dataset" in given and given["dataset"] not in PUBLIC:
        given["dataset"] = catalog.name_for(str(given["dataset"]))
    base = _recipe(arguments, str(given.get("dataset", "")))
    experiment = base.replace(**MODELS.get(arguments.model, {}) | given)
    if experiment.dataset in PUBLIC and not stored_path(experiment.dataset).exists():
        if not needs_data:
            return experiment
        try:
            catalog.name_for(experiment.dataset)  # it may be in Keras's cache
        except InputError as error:
            raise InputError(f"{error}\nOr use an embedded set: --dataset fashion") from error
    return (to_fit if arguments.recipe else clamp_sizes)(experiment).replace(**given)


def _recipe(arguments: argparse.Namespace, dataset: str) -> Experiment:
    if not arguments.recipe:
        if arguments.full_size or arguments.stage is not None:
            raise InputError("--full-size and --stage belong to a recipe. Add --recipe NAME.")
        return Experiment()
    recipe, stage = RECIPES[arguments.recipe], 1 if arguments.stage is None else arguments.stage
    if not 1 <= stage <= (last := max(1, len(recipe.stages))):
        raise InputError(f"--stage must be {'1' if last == 1 else f'from 1 to {last}'} for this recipe.")
    return recipe.experiment(dataset=dataset, full_size=arguments.full_size, stage=stage)
