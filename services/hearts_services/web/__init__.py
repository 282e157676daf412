"""The pages. They use the same service and views as the API, and hold no rule of the game."""
