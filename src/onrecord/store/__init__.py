"""Tables, migrations and the few statements of a turn. SQLAlchemy loads when a store is first opened."""
