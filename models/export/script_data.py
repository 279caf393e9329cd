"""The part of a script that cuts the data into sets. From the same data, it cuts them as `split` does."""

from models.config.randomness import seed_for
from models.data.split import chosen_classes
from models.export.script_loading import Loading
from models.plan import Plan

_STRATIFIED = '''\
def stratified(rows):
    """Spread each class evenly along the order, so that any first part of it is a fair sample."""
    place = np.empty(len(rows))
    for label in np.unique(y[rows]):
        own = y[rows] == label
        place[own] = np.arange(own.sum()) / max(own.sum() - 1, 1)
    return rows[np.argsort(place, kind="stable")]
'''

_THINNED = '''\
def thinned(rows, first_class, share):
    """Remove an evenly spaced share of each class from `first_class` on."""
    kept = np.ones(len(rows), bool)
    for label in range(first_class, y[rows].max() + 1):
        own = y[rows] == label
        kept[own] = np.diff(np.ceil(np.round(np.arange(own.sum() + 1) * (1 - share), 6))) > 0
    return rows[kept]
'''


def data_code(plan: Plan, loading: Loading) -> list[str]:
    """Blocks that define `x_train`, `y_train`, `x_val`, `y_val`, and `pixels` for the test rows."""
    experiment, scaled = plan.experiment, 'x[rows].astype("float32") / 255'
    if plan.layers[0].shape != plan.split.train.dataset.image_shape:
        resized = f"keras.ops.image.resize({scaled}, {plan.layers[0].shape[:2]}, antialias=True)"
        scaled = f"keras.ops.convert_to_numpy({resized})"
    lines = [*_pools(plan, loading), *_sets(plan, loading), *_arrays(plan)]
    return [
        f"def pixels(rows):\n    return {scaled}\n",
        _STRATIFIED,
        *[_THINNED] * bool(experiment.imbalance or experiment.skew),
        "\n".join(lines) + "\n",
    ]


def _stream(plan: Plan, purpose: str) -> str:
    return f"np.random.default_rng([SEED, {seed_for(plan.experiment.seed, purpose)}])"


def _pools(plan: Plan, loading: Loading) -> list[str]:
    experiment, names = plan.experiment, "pool, val, test" if loading.has_val else "pool, test"
    lines = ["# Three sets with no image in common. The long numbers only keep the random streams apart."]
    for name, size in loading.to_cut.items():
        shuffled = f"stratified({_stream(plan, name)}.permutation(pool))"
        lines.append(f"{name}, pool = np.split({shuffled}, [{size}])")
    if plan.split.classes != plan.split.train.dataset.classes:
        lines += [
            f"chosen = {chosen_classes(experiment, plan.split.train.dataset)}  # only these classes",
            f"{names} = (rows[np.isin(y[rows], chosen)] for rows in ({names}))",
            "y = np.searchsorted(chosen, y)",
        ]
    if experiment.imbalance:
        lines.append(f"{names} = (thinned(rows, 1, {experiment.imbalance}) for rows in ({names}))")
    return lines


def _sets(plan: Plan, loading: Loading) -> list[str]:
    experiment = plan.experiment
    lines = [f"pool = stratified({_stream(plan, 'split 0')}.permutation(pool))"]
    if loading.has_val:
        lines.append(f"val = stratified({_stream(plan, 'split 1')}.permutation(val))[:{experiment.val_size}]")
    else:
        lines.append(f"val, pool = pool[:{experiment.val_size}], pool[{experiment.val_size}:][::-1]")
    if experiment.skew:
        lines.append(
            f"pool = thinned(pool, {len(plan.split.classes) // 2}, {experiment.skew})  # a skewed split"
        )
    lines.append(f"train = pool[:{experiment.train_size}]")
    if experiment.folds > 1:
        lines += [
            "# Validate on one fold of the training images. To cross-validate, repeat for each.",
            'place = np.argsort(np.argsort(y[train], kind="stable"))',
            f"held_out = place % {experiment.folds} == {experiment.fold}",
            "train, val = stratified(train[~held_out]), stratified(train[held_out])",
        ]
    return lines


def _arrays(plan: Plan) -> list[str]:
    lines = ["x_train, y_train, x_val, y_val = pixels(train), y[train], pixels(val), y[val]"]
    if noise := plan.experiment.label_noise:
        redrawn = f"rng.integers({len(plan.split.classes)}, size=len(y))"
        lines += [
            f"rng = {_stream(plan, 'label noise')}  # label noise touches training labels only",
            f"y_train = np.where(rng.random(len(y)) < {noise}, {redrawn}, y)[train]",
        ]
    return lines
