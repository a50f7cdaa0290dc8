"""A gettext catalogue's text, read and checked. Importing this loads Babel, so English never does.

A built-in sentence has its key as `msgctxt`. An act in words has `ACTION`. An app's other texts have none.
"""

import re
from collections.abc import Callable
from gettext import c2py
from io import StringIO

from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from onrecord.errors import DefinitionError
from onrecord.facts.catalogue import Catalogue, Plural, language_of
from onrecord.facts.english import SENTENCES
from onrecord.facts.overrides import check_override, check_translation

ACTION = "action"
# Babel drops a string's first and last character whatever they are, so a missing quote would cost a letter.
_LINE = re.compile(r'(?:#.*|(?:msg[\w\[\]]+\s+)?".*")?')


def read_catalogue(text: str, locale: str, name: str) -> Catalogue:
    """Entries that are empty or marked fuzzy are left out, as gettext leaves them. `name` is for errors."""
    for number, line in enumerate(text.split("\n"), 1):
        if not _LINE.fullmatch(line.strip()):
            raise DefinitionError(
                f'{name}, line {number}: put the text between plain quotes, as in msgstr "…".'
            )
    try:
        parsed = read_po(StringIO(text), locale=locale, abort_invalid=True)
        index = c2py(parsed.plural_expr)
    except PoFileError as error:
        raise DefinitionError(
            f"{name}, line {error.lineno + 1}: this is not gettext: {error.line!r}."
        ) from None
    except ValueError as error:
        raise DefinitionError(
            f"{name}: its header cannot be read ({error}). Mend or remove that line."
        ) from None
    sentences: dict[str, str | Plural] = {}
    texts: dict[str, str] = {}
    actions: dict[str, str] = {}
    for message in parsed:
        forms = _forms(message)
        if not message.id or message.fuzzy or not all(form.strip() for form in forms):
            continue
        where = f"{name}, line {message.lineno}"
        source = message.id if isinstance(message.id, str) else message.id[-1]
        for key in _keys(message.context, source):
            for form in forms:
                check_override(key, form, where)
            sentences[key] = _plural(forms, index, parsed, where) if message.pluralizable else forms[0]
        if message.context in (None, ACTION) and not message.pluralizable:
            check_translation(source, forms[0], where)
            (actions if message.context else texts)[source] = forms[0]
    return Catalogue(language_of(locale), sentences, texts, actions)


def _forms(message: Message) -> tuple[str, ...]:
    said = message.string or ""
    return (said,) if isinstance(said, str) else tuple(said)


def _keys(context: str | None, source: str) -> list[str]:
    """A whole built-in sentence is recognised without its key. A word or two may well be the app's own."""
    if context is None:
        return [key for key, text in SENTENCES.items() if text == source and source.endswith((".", "?"))]
    return [] if context == ACTION else [context]


def _plural(forms: tuple[str, ...], index: Callable[[int], int], parsed: Catalog, where: str) -> Plural:
    if any(index(count) >= len(forms) for count in range(200)):
        raise DefinitionError(
            f"{where}: Plural-Forms ({parsed.plural_forms}) picks a form that this entry lacks."
        )
    return Plural(forms, index)
