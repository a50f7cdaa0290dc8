"""`App(knowledge=...)`: a folder of documents, or a retriever of the app's own."""

from dataclasses import replace
from pathlib import Path

from onrecord.errors import DefinitionError
from onrecord.records.hooks import Function, Hook, is_context, parameters_of


def retriever_for(knowledge: str | Path | Function, encoder: str | Path | None) -> Hook:
    """The hook takes `question` and `ctx`, whatever the app's function calls its first parameter."""
    if isinstance(knowledge, str | Path):
        from onrecord.language.knowledge.search import FolderSearch

        return Hook.bind(FolderSearch(Path(knowledge), encoder).find, "knowledge=", extras=["question"])
    if not callable(knowledge):
        raise DefinitionError(
            f"knowledge= takes a folder or a function of the question, not {type(knowledge).__name__}."
        )
    first = next((each.name for each in parameters_of(knowledge) if not is_context(each)), None)
    if first is None:
        raise DefinitionError("The function given as knowledge= must take the question.")
    hook = Hook.bind(knowledge, "knowledge=", extras=[first])
    return replace(hook, sources={**hook.sources, first: "question"})
