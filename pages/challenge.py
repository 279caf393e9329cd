"""Everyone tunes on one small validation set, and then the presenter unseals the test set."""

from components.teach.challenge_view import show_challenge

show_challenge()
