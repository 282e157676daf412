"""Tables in Redis: their streams, the feed of changes, and the projections made from it."""
