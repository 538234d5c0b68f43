import time

from guardian.models.loading import LazyModel


def lazy(tmp_path, loads, **options):
    return LazyModel("small", lambda name: tmp_path, lambda place: loads.append(place) or object(), **options)


def test_an_idle_model_is_unloaded_and_comes_back_when_needed(tmp_path):
    loads = []
    model = lazy(tmp_path, loads, idle_seconds=0.01)
    with model.use():
        pass
    model._idle.join()
    assert not model.is_loaded
    with model.use():
        assert len(loads) == 2


def test_a_model_stays_while_it_is_in_use(tmp_path):
    loads = []
    model = lazy(tmp_path, loads, idle_seconds=0.2)
    with model.use():
        pass
    with model.use():
        time.sleep(0.3)
        model._idle_seconds = 60
    time.sleep(0.05)
    assert model.is_loaded
    assert len(loads) == 1
