"""What the browser needs to move the residents over the map. It takes the minute from the slider."""

from guardian.town.hours import BEDTIME, DAY, STEP, WAKING, WEEKDAYS
from guardian.web.pages.town.map import TownMap
from guardian.web.pages.town.moment import Moment


def film_of(moment: Moment, drawn: TownMap) -> dict[str, object]:
    """Places and residents go by their numbers."""
    places, numbers = {each.name: number for number, each in enumerate(drawn.plots)}, moment.numbers
    heard = [{each.name: each.minute for each in news.reached} for news in moment.news]

    def resident(name: str) -> dict[str, object]:
        stays = [
            each.model_dump(include={"leaves", "arrives", "doing", "thing"})
            | {"place": places[each.place], "isFiction": bool(each.disclosure)}
            for each in moment.stays(name)
        ]
        return {"name": name, "stays": stays, "heard": [each.get(name) for each in heard]}

    return {
        "hours": {"day": DAY, "step": STEP, "waking": WAKING, "bedtime": BEDTIME, "weekdays": WEEKDAYS},
        "minute": moment.minute,
        "last": moment.last,
        "lanes": drawn.lanes,
        "places": [
            {"name": each.name, "x": each.x, "street": next(street for street in drawn.streets if street > each.y)}
            for each in drawn.plots
        ],
        "residents": list(map(resident, numbers)),
        "talks": [
            {"minute": each.minute, "pair": [numbers[each.teller], numbers[each.listener]]}
            for each in moment.chronicle.talks
        ],
    }
