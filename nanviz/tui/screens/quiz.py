"""One question at a time, with the score so far."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from nanviz.classroom.answers import asks_for_help
from nanviz.classroom.exercises.quiz import (
    GIVE_UP,
    Quiz,
    hint_lines,
    question_figure,
    question_lines,
    reference_lines,
    verdict_lines,
)
from nanviz.errors import NanvizError
from nanviz.render.lines import plain, wrap
from nanviz.session.commands import split_command
from nanviz.syntax.parser import is_expression
from nanviz.syntax.tokens import tokenise
from nanviz.tui.keys import QUIZ_KEYS
from nanviz.tui.screens.dialog import TextScreen
from nanviz.tui.widgets.footer import KeyFooter
from nanviz.tui.widgets.prompt import Prompt, PromptLine

_HOW_TO_ANSWER = "your answer, hint, or ? to be shown"
_DETOUR = "Not counted. To try that out, press esc; :quiz brings you back to this question."


class QuizScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*QUIZ_KEYS]

    def __init__(self, quiz: Quiz, show_help: Callable[[], None], has_shell: bool) -> None:
        super().__init__()
        self.quiz = quiz
        self.prompt = Prompt()
        self._show_help, self._has_shell = show_help, has_shell
        self._remark = Text()
        """The reply to a line that was no answer."""

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield PromptLine(self.prompt)
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_focus(self.prompt)

    def on_prompt_pasted(self, event: Prompt.Pasted) -> None:
        self._submit(event.text.strip())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter has a binding for each stage, so that the footer says what it will do."""
        return action != "enter" or parameters == (self._stage,)

    def action_enter(self, stage: str) -> None:
        answer = self.prompt.value.strip()
        self.prompt.clear()
        self._submit(answer)

    def action_help(self) -> None:
        self._show_help()

    @property
    def _stage(self) -> str:
        if self.quiz.finished:
            return "close"
        return "next" if self.quiz.verdict else "answer"

    def _submit(self, answer: str) -> None:
        self._remark = Text()
        self.scroller.scroll_home(animate=False, immediate=True)
        if answer.lower() == ":help":
            self._show_help()
        elif answer.lower() == ":quit":
            self.app.call_next(self.app.run_action, "quit")
        elif self._stage == "close":
            self.dismiss()
            return
        elif self._stage == "next":
            self.quiz.advance()
        elif answer != GIVE_UP and asks_for_help(answer):
            self._remark = plain("Hint: ", "accent") + plain(self.quiz.question.advice)
        elif answer:
            self._mark(answer)
        self.draw()

    def _mark(self, answer: str) -> None:
        self.prompt.remember([answer])
        try:
            if split_command(answer) or is_expression(tokenise(answer)):
                self._remark = plain(_DETOUR, "accent")
            else:
                self.quiz.answer(answer)
        except NanvizError as error:
            self._remark = plain(f"Not counted: {error}. ↑ brings your answer back.", "error")

    def draw(self) -> None:
        quiz, width = self.quiz, self.app.size.width
        title = f"Question {quiz.position + 1} of {len(quiz.questions)}"
        if quiz.finished:
            title, lines = "Finished", self._summary(width)
        elif quiz.verdict:
            lines = [*question_lines(quiz.question, width), Text()]
            lines += verdict_lines(quiz.question, quiz.verdict, width)
        else:
            lines = [*question_lines(quiz.question, width), Text(), *question_figure(quiz.question)]
            if quiz.first_try:
                lines += [Text(), *hint_lines(quiz.first_try, width)]
            if self._remark:
                lines += [Text(), *wrap(self._remark, width)]
            lines += [Text(), *reference_lines(quiz.question, width)]
        self.prompt.placeholder = _HOW_TO_ANSWER if self._stage == "answer" else ""
        self.heading.show(title, quiz.score)
        self.text.update(Text("\n").join([Text(), *lines]))
        self.refresh_bindings()

    def _summary(self, width: int) -> list[Text]:
        quiz = self.quiz
        lines = [plain(f" Score: {quiz.score}.", "strong"), Text()]
        for kind in dict.fromkeys(question.kind for question in quiz.questions):
            asked = [at for at, question in enumerate(quiz.questions) if question.kind == kind]
            marks = map(self._tick, asked)
            lines += wrap(Text.assemble(f"{kind:<13}", *marks), width)
        again = plain(f"For these questions again, give nanviz quiz {quiz.options}.", "muted")
        return [*lines, Text(), *wrap(again, width)] if self._has_shell else lines

    def _tick(self, position: int) -> tuple[str, str]:
        if not self.quiz.verdicts[position].right:
            return "✗ ", "error"
        return ("(✓) " if position in self.quiz.second_tries else "✓ "), "good"
