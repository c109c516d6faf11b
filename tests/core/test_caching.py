import threading
from dataclasses import dataclass

from core.threads import cached_property


@dataclass(frozen=True)
class Meeting:
    barrier: threading.Barrier

    @cached_property
    def place(self):
        return self.barrier.wait(timeout=10)


def test_two_instances_compute_a_property_at_the_same_time_and_each_only_once():
    barrier = threading.Barrier(2)
    first, second = Meeting(barrier), Meeting(barrier)
    other = threading.Thread(target=lambda: first.place)
    other.start()
    place = second.place
    other.join()
    assert {first.place, second.place} == {0, 1}
    assert second.place == place
