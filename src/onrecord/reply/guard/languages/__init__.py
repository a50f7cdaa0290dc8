"""How each language says that something happened, as data. The logic is written once, outside this package.

Every listing is phrases between commas. Braces hold alternatives, one of which may be empty. Accents count.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Listing = Mapping[str, str]

# Frequent words of neighbouring languages that none of the five has. They share too much else to be told apart.
FOREIGN = """
não foi foram seu sua você já uma pelo pela obrigado feito estão em meu muito também
uw het een niet zijn heb hebt heeft wordt voor jouw naar ik wij
els amb seva teva vostra estat hem aquest fost și este dumneavoastră
został została zostało twoje się jest nie och är ditt din har blevet ikke bir için telah sudah anda
"""


@dataclass(frozen=True, eq=False)
class Speech:
    """`en.py` explains the roles and the senses. A key of several words gives its phrases each of them."""

    code: str
    roles: Listing
    # By sense. An infinitive, or `infinitive/participle/first person` where those are irregular.
    verbs: Listing
    # By sense: what a deed is called, which gives a vague verb its meaning ("the refund was processed").
    nouns: Listing
    # By sense: set phrases that say that it has happened, whatever stands before them.
    idioms: Listing
    # What any record may hold, under its English name, since that is how most apps name their fields.
    things: Listing
    # By the infinitive's ending, longest first: the endings of each form. An `own` form is the speaker's.
    conjugations: Mapping[str, Listing]
    # Regular expressions for words that are in no listing.
    participle: str
    adverb: str
    # "Annullo" says who cancels, and "annule" does not.
    drops_subject: bool = False
    verb_comes_last: bool = False
