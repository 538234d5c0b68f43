"""Small towns for the tests of the Town page."""

import json
import time

HAMLET = """
title = {title}
posts_a_day = 3
place = [{{name = "Dell"}}, {{name = {inn}, inside = "Dell", things = [{thing}]}}, {{name = "Hut"}}, {{name = "Barn"}}]
resident = [
    {{name = {ann}, about = {about}, home = "Hut", work = {inn}}},
    {{name = "Bo", about = "I mend nets.", home = "Barn", work = {inn}, follows = [{ann}]}},
    {{name = "Cy", about = "I keep bees.", home = "Barn", work = {inn}, follows = [{ann}]}},
]
news = [{{who = {ann}, text = {news}, ask = "Have you heard of comets?", words = "comets", unwanted = true}}]
"""
PLAIN = {"title": "A hamlet", "inn": "Inn", "thing": "hearth", "ann": "Ann", "about": "I watch the sky."}
NEWS = "Bright comets pass over the valley soon."


def hamlet(**texts):
    return HAMLET.format(**{key: json.dumps(text) for key, text in (PLAIN | {"news": NEWS} | texts).items()})


def settled(api, town_id):
    """The town, once it has stopped running."""
    while api.get(f"towns/{town_id}/progress").json()["state"] == "running":
        time.sleep(0.05)
    return api.get(f"towns/{town_id}").json()


def lived(api, path="towns", **body):
    return settled(api, api.post(path, json={"toml": hamlet()} | body).raise_for_status().json()["id"])
