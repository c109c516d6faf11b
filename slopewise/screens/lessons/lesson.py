"""One part of a lesson on the stage: what it shows, what a student may change, and its words."""

from dataclasses import dataclass, replace

from core.threads import cached_property
from slopewise.screens import settings
from slopewise.screens.lessons.parts import SLOT, Check, Lesson, Part, Question, Setup
from slopewise.screens.lessons.stages import STAGES, Screen
from slopewise.screens.link import Rules, Settings
from slopewise.screens.settings import Choice, Number, Table, Values
from slopewise.stage.exchange import ScreenUpdate
from slopewise.stage.payload import Action, Chart, Control, Motion, Outcome, Panel
from slopewise.views.text import facts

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
        return self.part.question is not None and not self.guess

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
class LessonScreen:
    place: Place
    settings: Settings

    @cached_property
    def playing(self) -> Screen:
        return STAGES[self.place.lesson.stage].play(self.settings)

    def fact(self, name: str) -> facts.Fact:
        return facts.fact_of(name, self.playing.subject, self.playing.runs)

    def meets(self, checks: list[Check]) -> bool:
        return all(check.holds(self.fact) for check in checks)

    def filled(self, text: str) -> str:
        return " ".join(SLOT.sub(lambda slot: facts.written(self.fact(slot[1])), text).split())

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

    def _asked(self, question: Question) -> tuple[list[str], str, bool]:
        """The words as they were before the answer, the remark on it, and whether it was right."""
        place = replace(self.place, guess=0)
        values = settings.defaults(place.rules.table)
        before = self if self.place.is_waiting else LessonScreen(place, Settings(values, values))
        texts = [before.filled(each) for each in (*place.part.text.split("\n\n"), question.ask)]
        if self.place.is_waiting:
            return texts, "", False
        is_right = self.place.guess == question.answer
        answer = question.choices[question.answer - 1]
        guessed = question.choices[self.place.guess - 1 : self.place.guess]
        opening = "Right:" if is_right else f"Not “{guessed[0]}” but" if guessed else "It is"
        return texts, f"{opening} “{answer}”. {self.filled(question.explanation)}", is_right

    @property
    def panel(self) -> Panel:
        place, part = self.place, self.place.part
        texts = list(map(self.filled, part.text.split("\n\n")))
        choices, remark, is_right = [], "", False
        if question := part.question:
            texts, remark, is_right = self._asked(question)
            every = enumerate(question.choices, 1) if place.is_waiting else ()
            choices = [Action(each, {"guess": at}) for at, each in every]
        if challenge := part.challenge:
            texts.append(self.filled(f"Challenge: {challenge.goal}"))
            is_right = self.meets(challenge.checks)
            remark = f"Done! {challenge.success}" if is_right else f"Not yet. {challenge.progress}"
            remark = self.filled(remark)
        buttons = self._buttons(is_stuck=bool(challenge) and not is_right)
        turns = {button.label.split()[0]: button.values for button in buttons}
        # A clicker cannot choose, so it shows the outcome with no guess.
        onward: Values | None = {"guess": len(choices) + 1} if choices else turns.get("Next")
        return Panel(
            f"Part {place.index + 1} of {len(place.lesson.parts)}",
            list(filter(None, texts)),
            choices,
            remark,
            "right" if is_right else "wrong",
            buttons,
            [turns.get("Back"), onward],
        )

    def _controls(self, every: list[Control]) -> list[Control]:
        allowed = self.place.setup.controls
        allowed = [*allowed, *(button for key in allowed for button in WITH.get(key, ()))]
        menu = {"lesson": Place.table(self.place.lessons)["lesson"]}
        return settings.controls(menu, {"lesson": self.place.name}, {}, {}) + [
            replace(
                each,
                place="main" if each.place[:1].isupper() else each.place,
                # The forecast's figures would do a challenge's work.
                hint=each.hint * (not self.place.part.challenge or each.key == "optimizer"),
            )
            for each in every
            if each.key in allowed
        ]

    @property
    def update(self) -> ScreenUpdate:
        update, setup = self.playing.update, self.place.setup
        assert update.motion
        depends_on, make_motion = update.motion

        def scene() -> list[Chart]:
            every = update.scene[1]()
            charts = [
                each for name in dict.fromkeys(setup.charts) for each in every if each.name == name
            ] or every
            return [_plainer(each, setup) if each.name == "contour" else each for each in charts]

        def motion() -> Motion:
            found = make_motion()
            # Advice, or a button that mends the run, would do the student's work.
            sentence = found.outcome.sentence.partition(";")[0].removesuffix(".") + "."
            outcome = Outcome(found.outcome.verdict, sentence)
            return replace(found, outcome=UNANSWERED if self.place.is_waiting else outcome)

        return ScreenUpdate(
            scene=((self.place.lesson.stage, update.scene[0], setup), scene),
            motion=((depends_on, self.place.is_waiting), motion),
            controls=self._controls(update.controls),
            replay_on=(self.place.query, update.replay_on),
            panel=self.panel,
            plays=setup.plays,
            unmergeable_inputs=(*update.alone, *Place.table(self.place.lessons)),
        )


def _plainer(chart: Chart, setup: Setup) -> Chart:
    """The map has the confidence region only in a lesson on it, and a start if allowed."""
    if not setup.settings.keys() & {"zoom", "resamples"}:
        data = [each for each in chart.data if not each.get("name", "").endswith("region")]
        chart = replace(
            chart, data=data, legend=[key for key in chart.legend if key.shape != "oval"]
        )
    return chart if "start" in setup.controls else chart.without_handles()
