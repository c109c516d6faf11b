"""One part of a lesson on the stage: what it shows, what a student may change, and its words."""

from dataclasses import dataclass, replace
from functools import cached_property

from stage.payload import Action, Chart, Control, Motion, Outcome, Panel
from ui import settings
from ui.exchange import Act
from ui.lesson_file import SLOT, Check, Lesson, Part, Setup
from ui.lesson_stages import STAGES, Playing
from ui.link import Rules, Settings
from ui.settings import Choice, Number, Table
from views import facts

UNANSWERED = Outcome("waiting", "Make your prediction, and then see what happens.")
WITH = {"hands": ("undo", "reset"), "lr": ("good",)}
"""The buttons that come with a control."""


@dataclass(frozen=True)
class Place:
    """Where a student is."""

    lessons: dict[str, Lesson]
    name: str
    number: int = 1
    guess: int = 0

    @staticmethod
    def table(lessons: dict[str, Lesson]) -> Table:
        titles = {name: f"{at}. {each.title}" for at, (name, each) in enumerate(lessons.items(), 1)}
        return {
            "lesson": Choice("Lesson", next(iter(lessons)), titles, "panel"),
            "part": Number("The part", 1, 1, 1000, whole=True),
            "guess": Number("The guess", 0, 0, 1000, whole=True),
        }

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.name]

    @property
    def index(self) -> int:
        return min(self.number, len(self.lesson.parts)) - 1

    @property
    def part(self) -> Part:
        return self.lesson.parts[self.index]

    @property
    def is_waiting(self) -> bool:
        question = self.part.question
        return question is not None and not 1 <= self.guess <= len(question.choices)

    @property
    def setup(self) -> Setup:
        part = self.part
        if self.is_waiting:
            return Setup(part.setup.settings | {"descent": False}, [], part.setup.charts)
        return part.question.setup if part.question else part.setup

    @property
    def query(self) -> dict[str, str]:
        guess = {"guess": str(self.guess)} if self.guess else {}
        return {"lesson": self.name, "part": str(self.index + 1), **guess}

    @property
    def rules(self) -> Rules:
        """The stage's own, with this part's settings as the defaults."""
        rules = STAGES[self.lesson.stage].rules
        values, _ = rules.read(settings.defaults(rules.table), self.setup.settings)
        table = {key: replace(each, default=values[key]) for key, each in rules.table.items()}
        return replace(rules, table=table, fixed=self.query)


@dataclass(frozen=True)
class Teaching:
    place: Place
    settings: Settings

    @cached_property
    def playing(self) -> Playing:
        return STAGES[self.place.lesson.stage].play(self.settings)

    def fact(self, name: str) -> facts.Fact:
        return facts.fact_of(name, self.playing.subject, self.playing.runs)

    def meets(self, checks: list[Check]) -> bool:
        return all(check.holds(self.fact) for check in checks)

    def _filled(self, text: str) -> str:
        return SLOT.sub(lambda slot: facts.written(self.fact(slot[1])), text)

    def _buttons(self, is_stuck: bool) -> list[Action]:
        place, names = self.place, list(self.place.lessons)
        buttons = [Action("Back", {"part": place.index})] if place.index else []
        if is_stuck and place.part.challenge:
            buttons.append(Action("Show me", place.part.challenge.solution))
        if place.index + 1 < len(place.lesson.parts):
            onward = Action("Next", {"part": place.index + 2})
        elif place.name != names[-1]:
            onward = Action("Next lesson", {"lesson": names[names.index(place.name) + 1]})
        else:
            return buttons
        return buttons if place.is_waiting else [*buttons, replace(onward, pressed=not is_stuck)]

    @property
    def panel(self) -> Panel:
        place, part = self.place, self.place.part
        texts, choices, remark, is_right = part.text.split("\n\n"), [], "", False
        if question := part.question:
            texts = [*texts * place.is_waiting, question.ask]
            if place.is_waiting:
                choices = [
                    Action(each, {"guess": at}) for at, each in enumerate(question.choices, 1)
                ]
            else:
                is_right, answer = (
                    place.guess == question.answer,
                    question.choices[question.answer - 1],
                )
                verdict = "Right:" if is_right else "In fact:"
                remark = f"{verdict} “{answer}”. {question.explanation}"
        if challenge := part.challenge:
            texts.append(f"Challenge: {challenge.goal}")
            is_right = self.meets(challenge.checks)
            remark = f"Done! {challenge.success}" if is_right else f"Not yet. {challenge.progress}"
        return Panel(
            f"Part {place.index + 1} of {len(place.lesson.parts)}",
            [" ".join(self._filled(text).split()) for text in texts if text],
            choices,
            " ".join(self._filled(remark).split()),
            "right" if is_right else "wrong",
            self._buttons(is_stuck=bool(challenge) and not is_right),
        )

    def _controls(self, every: list[Control]) -> list[Control]:
        allowed = self.place.setup.controls
        allowed = [*allowed, *(button for key in allowed for button in WITH.get(key, ()))]
        menu = {"lesson": Place.table(self.place.lessons)["lesson"]}
        return settings.controls(menu, {"lesson": self.place.name}, {}, {}) + [
            replace(each, place="main") if each.place[:1].isupper() else each
            for each in every
            if each.key.partition(" ")[0] in allowed
        ]

    @property
    def act(self) -> Act:
        act, setup = self.playing.act, self.place.setup

        assert act.motion
        depends_on, make_motion = act.motion

        def scene() -> list[Chart]:
            every = act.scene[1]()
            charts = [each for each in every if each.name in setup.charts] or every
            return [_plainer(each, setup) if each.name == "contour" else each for each in charts]

        def motion() -> Motion:
            found = make_motion()
            # A button that mends the run would do the student's work.
            outcome = UNANSWERED if self.place.is_waiting else replace(found.outcome, action=None)
            return replace(found, outcome=outcome)

        return Act(
            scene=(
                (self.place.lesson.stage, act.scene[0], setup),
                scene,
            ),
            motion=((depends_on, self.place.is_waiting), motion),
            controls=self._controls(act.controls),
            replay_on=(self.place.query, act.replay_on),
            panel=self.panel,
            plays=setup.plays,
        )


def _plainer(chart: Chart, setup: Setup) -> Chart:
    """The map has the confidence region if it is zoomed, and a start to drag if allowed."""
    if not setup.settings.get("zoom"):
        data = [each for each in chart.data if not each.get("name", "").endswith("region")]
        chart = replace(
            chart, data=data, legend=[key for key in chart.legend if key.shape != "oval"]
        )
    if "start" in setup.controls:
        return chart
    legend = [replace(key, label=key.label.removesuffix(" (drag it)")) for key in chart.legend]
    return replace(chart, handles=(), legend=legend)
