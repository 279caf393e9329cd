"""Whose turn it is within one worker."""

from models.scheduling.jobs import Priority
from models.scheduling.worker import scheduled, set_priority, wait_for_turn


def test_nobody_waits_for_a_stopped_training_and_a_late_instruction_does_not_revive_it():
    with scheduled("guest", Priority.GUEST), scheduled("host", Priority.HOST):
        set_priority("guest", 2, Priority.STOP)
        set_priority("guest", 1, Priority.HOST)
        assert not wait_for_turn("host")
        assert wait_for_turn("guest")


def test_an_instruction_may_overtake_its_training():
    set_priority("early", 1, Priority.STOP)
    with scheduled("early", Priority.HOST):
        assert wait_for_turn("early")
