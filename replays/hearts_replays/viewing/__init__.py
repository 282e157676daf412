"""A hand made ready for the replay viewer, which knows no rule of the game."""
