"""App, Conversation and effects: they load, call the pure core, and commit."""
