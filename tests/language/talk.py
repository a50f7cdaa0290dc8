"""Short ways to hold a conversation and to read what it would change."""


async def talk(chat, *messages):
    """The last of the turns."""
    return [await chat.say(message) for message in messages][-1]


def proposed(turn):
    """Each field that the turn's confirmations would change, by case: `{"R-41": {"paid_back": "35"}}`."""
    found = {}
    for card in turn.cards:
        for change in card.changes:
            found.setdefault(change.case_ref.case_id, {})[change.field] = change.after
    return found


def drafted(turn):
    """The same for a turn about one case, such as a new one whose id is not known."""
    [fields] = proposed(turn).values()
    return fields


def changed(turn):
    """The same for what the turn committed."""
    changes = (change for receipt in turn.receipts for change in receipt.changes)
    return {(change.case_ref.case_id, change.field): change.after for change in changes}
