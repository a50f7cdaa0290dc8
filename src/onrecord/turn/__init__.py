"""The turn engine: a pure function from a conversation and its input to facts and writes."""
