import pytest

from guardian.mind.planning import _block

PLACES = ["Home", "Kettle Café", "The Green", "Park", "Park Lane"]


@pytest.mark.parametrize(
    ("line", "block"),
    [
        ("Kettle Café - Making tea", ("Kettle Café", "making tea")),
        ("the kettle cafe – a scone, then Home", ("Kettle Café", "a scone, then Home")),
        ("Park Lane: walking", ("Park Lane", "walking")),
        ("Feeding ducks on the green", ("The Green", "feeding ducks on the green")),
        ("Parking the van", None),
    ],
)
def test_a_block_is_at_the_first_place_that_its_line_names(line, block):
    assert _block(line, PLACES) == block
