"""Whether the cards and files that a reply points at are there."""

from collections.abc import Iterator

from onrecord.facts import AttachmentNotShown
from onrecord.reply.guard.ledger import Ledger
from onrecord.reply.guard.reading import Line
from onrecord.reply.guard.verdict import Problem

_NOT_ASSERTED = frozenset({"not", "none", "request", "modal", "failed", "regret"})


def check_exhibits(line: Line, ledger: Ledger) -> Iterator[Problem]:
    tags = line.says.tags
    if "button" in tags and not ledger.turn.cards and tags.isdisjoint({"not", "none"}):
        word = next(word for word in line.says.words if "button" in word.tags)
        yield line.problem(
            "missing_card", (word.start, word.end), "It points at a card, and this turn has none."
        )
    unseen = [fact for turn in ledger.turns for fact in turn.facts if isinstance(fact, AttachmentNotShown)]
    names = {fact.filename.lower() for fact in unseen if fact.filename} - set(
        map(str.lower, ledger.evidence.files)
    )
    if "file" not in tags and not names:
        return
    for clause in line.says.clauses:
        if clause.supposed or clause.asked or not clause.tags.isdisjoint(_NOT_ASSERTED):
            continue
        span = clause.words[0].start, clause.words[-1].end
        said = line.text[span[0] : span[1]].lower()
        describes = not clause.tags.isdisjoint({"sees", "be"})
        if describes and (named := [name for name in sorted(names) if name in said]):
            yield line.problem("unseen_file", span, f"It describes {named[0]}, which was not shown.")
        elif {"file", "sees"} <= clause.tags and not ledger.evidence.files:
            yield line.problem("unseen_file", span, "It describes a file, and none was shown.")
