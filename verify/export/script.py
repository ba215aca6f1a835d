"""A proof as lines of tactics, with a forecast of the time that Coq will take over them."""

from dataclasses import dataclass, field

from verify.errors import NotShown

MAX_SECONDS = 12.0  # of forecast time, which leaves room for the lemmas and for a slower machine
TOO_SLOW = "Coq might take more than 30 s over the proof"


@dataclass
class Script:
    lines: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, line: str, seconds: float = 0.0) -> None:
        self.lines.append(line)
        self.seconds += seconds
        if self.seconds > MAX_SECONDS:
            raise NotShown(TOO_SLOW)

    def goal(self, proof: "Script") -> None:
        """The whole proof of the next goal, in braces."""
        first, *rest = proof.lines
        self.add("\n  ".join([f"{{ {first}", *rest]) + " }", proof.seconds)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).replace("\n", "\n  ")
