"""One question at a time, with the score so far."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input

from nanviz.classroom.exercises.quiz import Quiz, question_figure, question_lines, verdict_lines
from nanviz.errors import NanvizError
from nanviz.render.lines import heading, plain, wrap
from nanviz.tui.painter import Painter
from nanviz.tui.widgets.footer import Footer
from nanviz.tui.widgets.pane import Pane
from nanviz.tui.widgets.prompt import Prompt, PromptLine


class QuizScreen(ModalScreen[None]):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, painter: Painter, quiz: Quiz) -> None:
        super().__init__()
        self.quiz = quiz
        self.pane, self.prompt, self.footer = Pane(painter), Prompt(), Footer(painter)
        self._problem = ""

    def compose(self) -> ComposeResult:
        yield from (self.pane, PromptLine(self.prompt), self.footer)

    def on_resize(self) -> None:
        self._draw()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._submit(event.value.strip())

    def on_prompt_pasted(self, event: Prompt.Pasted) -> None:
        self._submit(event.text.strip())

    def _submit(self, answer: str) -> None:
        self._problem = ""
        if answer.lower() == ":quit":
            self.app.exit()
        elif self.quiz.finished:
            self.dismiss()
        elif self.quiz.verdict:
            self.quiz.advance()
        elif answer:
            self.prompt.remember([answer])
            try:
                self.quiz.answer(answer)
            except NanvizError as error:
                self._problem = f"Not counted: {error}. ↑ brings your answer back."
        self._draw()

    def _draw(self) -> None:
        quiz, width = self.quiz, self.app.size.width
        title = f"Question {quiz.position + 1} of {len(quiz.questions)}"
        hints = [("enter", "next question")]
        if quiz.finished:
            title, hints, lines = "Finished", [("enter", "close")], self._summary(width)
        elif quiz.verdict:
            lines = [*question_lines(quiz.question, width), Text()]
            lines += verdict_lines(quiz.question, quiz.verdict, width)
        else:
            hints = [("enter", "answer"), ("?", "show me")]
            lines = [*question_lines(quiz.question, width), Text(), *question_figure(quiz.question)]
            lines += [Text(), *wrap(plain(self._problem, "error"), width)]
        self.pane.show(
            [heading(title, f"quiz {quiz.seed} · {quiz.score}", width, True), Text(), *lines]
        )
        self.footer.draw_hints([*hints, ("esc", "leave the quiz"), ("^q", "quit")], width)

    def _summary(self, width: int) -> list[Text]:
        quiz = self.quiz
        lines = [plain(f" Score: {quiz.score}.", "strong"), Text()]
        for topic in dict.fromkeys(question.topic for question in quiz.questions):
            marks = [
                ("✓ ", "good") if verdict.right else ("✗ ", "error")
                for question, verdict in zip(quiz.questions, quiz.verdicts, strict=True)
                if question.topic == topic
            ]
            lines += wrap(Text.assemble(f"{topic:<13}", *marks), width)
        return lines
