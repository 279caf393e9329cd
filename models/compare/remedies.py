"""Which remedy helps most: each alone and together, against twice the data. All choices are on validation."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from models.compare.change import what_changed
from models.compare.findings import leaders, quoted
from models.compare.repeats import Lines, Repeats, over_seeds, queued, show_difference
from models.config.experiment import Experiment
from models.config.remedies import Remedy, remedies_to_try, without_remedies
from models.data.split import clamp_sizes, size_limits
from models.errors import InputError
from models.plan import plan
from models.words import mid_sentence

PLAIN, ALL, HELPFUL, DOUBLED = "No remedy", "All together", "Helpful ones together", "Twice the data"


@dataclass(frozen=True)
class Trial:
    experiment: Experiment
    seeds: int

    @cached_property
    def plain(self) -> Experiment:
        """No remedy, on no more than half of the images that there are to train on."""
        plain = clamp_sizes(without_remedies(self.experiment).replace(folds=1, fold=0))
        half = size_limits(plain)["train_size"] // 2
        if half < 2:
            raise InputError(
                "Doubling the data needs at least 4 training images. Import a larger collection."
            )
        plain = plain.replace(train_size=min(plain.train_size, half))
        plan(plain)
        return plain

    @cached_property
    def remedies(self) -> list[Remedy]:
        return remedies_to_try(self.experiment)

    def first_round(self) -> dict[str, Repeats]:
        alone = {remedy.name: self._with([remedy]) for remedy in self.remedies}
        doubled = self.plain.replace(train_size=2 * self.plain.train_size)
        candidates = {PLAIN: self.plain, DOUBLED: doubled, **alone, ALL: self._with(self.remedies)}
        return {name: queued(over_seeds(each, self.seeds)) for name, each in candidates.items()}

    def helpful(self, lines: Lines) -> list[Remedy]:
        return [remedy for remedy in self.remedies if _helps(lines, remedy.name)]

    def second_round(self, lines: Lines) -> dict[str, Repeats]:
        helpful = self.helpful(lines)
        if not 1 < len(helpful) < len(self.remedies):
            return {}
        return {HELPFUL: queued(over_seeds(self._with(helpful), self.seeds))}

    def strengths(self, lines: Lines) -> str:
        """What was tried, in words."""
        tried = [what_changed(self.plain, self._with([remedy])) for remedy in self.remedies]
        text = f"The remedies: {'; '.join(', '.join(changes) for changes in tried)}."
        if HELPFUL in lines:
            text += f" The helpful ones: {', '.join(mid_sentence(r.name) for r in self.helpful(lines))}."
        if self.plain.layers:
            text += " Remedies written into the layer list stay in every run."
        return text

    def _with(self, remedies: Iterable[Remedy]) -> Experiment:
        experiment = self.plain
        for remedy in remedies:
            experiment = experiment.replace(**remedy.settings_for(self.experiment))
        return experiment


def top_candidates(lines: Lines) -> list[str]:
    """More data is the yardstick, and no candidate. In a tie, the simpler comes first."""
    return leaders({name: line for name, line in lines.items() if name != DOUBLED})


def conclusion(lines: Lines) -> str:
    if not (top := top_candidates(lines)):
        return "No candidate finished without diverging, so there is no ranking. Try a lower learning rate."
    score = "tie for the highest score" if len(top) > 1 else "scores highest"
    if not lines[PLAIN].complete:
        return f"{quoted(top)} {score}. Without a remedy, training diverged or failed."
    proved = {name: line for name, line in lines.items() if name != DOUBLED and _helps(lines, name)}
    best = next((name for name in top if name in proved), top[0])
    close = [name for name in lines if name not in (*top, PLAIN, DOUBLED) and _close(lines, best, name)]

    if PLAIN in top:
        sentences = ["No remedy raised validation accuracy here."]
    elif not proved:
        sentences = ["No remedy is proved to help.", f"{quoted(top)} {score}: {_gain(lines, best)}."]
    elif best not in proved:
        sentences = [
            f"Only {quoted(list(proved))} can be shown to help.",
            f"{quoted(top)} {score}: {_gain(lines, best)}.",
        ]
    elif len(top) > 1 or close:
        sentences = [f"{quoted(top)} {score}.", f"“{best}” helps: {_gain(lines, best)}."]
        if close:
            sentences.append(f"Its lead over {quoted(close)} is too close to call.")
    else:
        sentences = [f"“{best}” helps most: {_gain(lines, best)} of validation accuracy."]

    alone = leaders({name: line for name, line in proved.items() if name not in (ALL, HELPFUL)})
    if best in (ALL, HELPFUL) and alone:
        sentences.append(f"Highest of those that help alone: {quoted(alone)}, {_gain(lines, alone[0])}.")
    if lines[DOUBLED].complete:
        sentences.append(f"Twice the data gives {_gain(lines, DOUBLED)}.")
        if best in proved:
            sentences.append(_against_more_data(lines, best))
    return " ".join(sentences)


def _helps(lines: Lines, name: str) -> bool:
    gain = lines[name].minus(lines[PLAIN])
    return lines[name].complete and gain is not None and gain.verdict == "helps"


def _close(lines: Lines, best: str, other: str) -> bool:
    lead = lines[best].minus(lines[other])
    return lines[other].complete and lead is not None and lead.within_noise


def _gain(lines: Lines, name: str) -> str:
    return show_difference(lines[name].minus(lines[PLAIN]))


def _against_more_data(lines: Lines, best: str) -> str:
    if _close(lines, best, DOUBLED):
        return f"Between that and “{best}”, it is too close to call."
    return f"“{best}” {'beats' if lines[best].accuracy > lines[DOUBLED].accuracy else 'trails'} that."
