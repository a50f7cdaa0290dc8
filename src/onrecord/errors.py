"""What onrecord raises. A developer's mistake or a broken machine raises; a customer's never does."""


class OnRecordError(Exception):
    """The base of every error that onrecord raises."""


class DefinitionError(OnRecordError, ValueError):
    """A workflow, operation, flow or app is defined wrongly. The message says how to mend it."""


class InvalidInput(OnRecordError, ValueError):
    """The calling program passed something that cannot be used. Nothing was written."""


class TurnIdReused(InvalidInput):
    """A turn id that the conversation knows came with other input."""


class ForeignConversation(OnRecordError, PermissionError):
    """The conversation belongs to another user."""


class UnknownCase(OnRecordError, LookupError):
    """No record has that id."""


class CaseBusy(OnRecordError):
    """The record is reserved for an effect that has not been settled."""


class StoreError(OnRecordError):
    """The database cannot be used: locked, corrupt, full or out of reach."""


class EncoderUnavailable(OnRecordError):
    """The local interpreter's model could not be downloaded or opened."""
