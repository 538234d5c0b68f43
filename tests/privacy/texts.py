"""Each kind of text that Guardian takes in, and each feature that may copy one. A new feature adds itself here.

A text is a generator: it puts the word in, yields while the features are used, and then has the word removed as a user
or their server would.
"""

from tests.support.pictures import attach, screenshot_of

TEXTS, PRIVATE, FEATURES = [], [], []


def text(plant):
    TEXTS.append(plant)
    return plant


def private(plant):
    """Its word must never reach a digest or Atom."""
    PRIVATE.append(plant)
    return text(plant)


def feature(use):
    FEATURES.append(use)
    return use


@text
def message(life, word):
    life.say(f"My sister and I have a garden interview about {word} tomorrow at 2pm.")
    yield
    life.forget(word, "chat")


@text
def topic(life, word):
    life.call("POST /memories", memories=[{"text": f"I love my garden friend {word.title()}, {n}."} for n in range(3)])
    life.say(f"What did {word} plant?")
    yield
    life.say(f"Forget everything about {word}", "yes")


@text
def speaker(life, word):
    [note] = life.call("POST /memories", memories=[{"text": "A garden.", "speaker": word, "ref": word}])["items"]
    yield
    life.call(f"DELETE /memories/{note['id']}")


@text
def edited_message(life, word):
    life.say(f"I am worried that my garden has {word}.")
    yield
    life.call(f"PATCH /memories/{life.memory_with(word, 'chat')}", text="I am worried that my garden has slugs.")


@text
def imported_entry(life, word):
    diary = f"2026-01-05\nThe garden had {word}.\n\n2026-01-06\nIt rained.\n"
    life.call("POST /memory-imports", name="diary.txt", text=diary)
    yield
    life.forget(word, "note")
    life.call("POST /memory-imports", name="diary.txt", text=diary + "\n2026-01-07\nIt snowed.\n")


@text
def whole_import(life, word):
    life.http.post("/api/v1/memory-uploads", files={"files": (f"{word}.txt", f"2026-01-09\nMy garden {word}.\n")})
    yield
    [made] = [each for each in life.listed("/memory-imports") if word in str(each)]
    life.call(f"DELETE /memory-imports/{made['id']}")


@text
def sentence_of_the_biography(life, word):
    life.call("PUT /beliefs/biography", text=f"I teach. My garden grows {word}. I sing.")
    yield
    life.forget(word, "note")


@text
def block_of_a_plan(life, word):
    life.call("PATCH /plan/today", blocks=[{"start": "20:00", "end": "21:00", "title": f"Weed the {word}"}])
    yield
    for each in life.listed("/memories?kind=plan"):
        if each["text"] == f"Weed the {word}":
            life.call(f"DELETE /memories/{each['id']}")


@text
def commitment_by_hand(life, word):
    made = life.call("POST /commitments", title=f"Garden {word}", day=str(life.days[0]), start="09:10", rule="daily")
    life.call(f"PATCH /commitments/{made['uid']}", title=f"Water the garden {word}")
    yield
    life.call(f"DELETE /commitments/{made['uid']}")


@text
def imported_event(life, word):
    event = f"UID:{word}@example.net\nSUMMARY:Garden {word}\nDTSTART:{life.days[0]:%Y%m%d}T091000\nRRULE:FREQ=DAILY"
    alarm = "BEGIN:VALARM\nTRIGGER:-PT30M\nEND:VALARM"
    file = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\n{alarm}\nEND:VEVENT\nEND:VCALENDAR"
    life.http.post("/api/v1/calendar-imports", content=file)
    yield
    life.call("DELETE /calendar-imports")


@text
def edited_fact(life, word):
    stated = life.call("POST /facts", attribute="pet", value="a garden cat")
    edited = life.call(f"PATCH /facts/{stated['id']}", value=f"a garden cat called {word}")
    yield
    life.call(f"DELETE /memories/{edited['memory_id']}")


@text
def value(life, word):
    value_id = life.state(f"More posts about otters and {word}")
    life.call(f"POST /feed/{life.publish('Otters')[1]}/corrections", action="raise", value_id=value_id)
    yield
    life.call(f"DELETE /values/{value_id}")
    life.forget(word, "value")


@text
def earlier_wording(life, word):
    value_id = life.state(f"More posts about badgers and {word}")
    life.publish("Badgers")
    yield
    life.call(f"PATCH /values/{value_id}", statement="More posts about badgers")
    life.forget(word, "value")


@text
def value_by_chat(life, word):
    life.say(f"Mute cricket and {word}", "Make it two weeks", "yes")
    life.publish("Cricket")
    yield
    for value in [each for each in life.listed("/values") if word in each["statement"]]:
        life.call(f"DELETE /values/{value['id']}")
    life.forget(word, "value")


@text
def moved_commitment(life, word):
    life.say(f"Remind me to ring {word} on Friday at 3pm", "Make it 4pm", "What is on Friday?")
    yield
    life.forget(word, "chat")


@text
def replaced_fact(life, word):
    life.say(f"I live in {word}.", "We moved to Lisbon.", "What do you know about me?")
    yield
    life.forget(word, "chat")


@text
def proposed_value(life, word):
    life.say(f"<aim I want to read more {word} this year.>")
    [proposal] = [each for each in life.listed("/proposals") if word in each["statement"]["text"]]
    value_id = life.call(f"POST /proposals/{proposal['id']}/accept")["id"]
    yield
    life.call(f"DELETE /values/{value_id}")
    life.forget(word, "value")


@text
def explanation(life, word):
    life.call(f"POST /feed/{life.publish('Clinics reopen')[1]}/corrections", action="raise", because=f"More {word}")
    yield
    life.forget(word, "correction")


@text
def undone_explanation(life, word):
    made = life.call(f"POST /feed/{life.publish('Trams return')[1]}/corrections", action="raise", because=f"My {word}")
    yield
    life.call(f"DELETE /corrections/{made['id']}")


@text
def answered_post(life, word):
    status_id, _ = life.publish(f"Herons herons {word}")
    life.publish("Lovely", in_reply_to_id=status_id)
    yield
    life.server.delete(status_id)
    life.sync()


def _quoted_then_deleted(life, status_id, comment):
    quote = {"state": "accepted", "quoted_status": life.server.statuses[status_id]}
    life.publish(comment, quote=quote)
    yield
    life.server.delete(status_id)
    quote.update(state="deleted", quoted_status=None)
    life.sync()


@text
def quoted_post(life, word):
    status_id, _ = life.publish(f"Herons {word} herons")
    yield from _quoted_then_deleted(life, status_id, "Look, herons")


@text
def edited_post(life, word):
    status_id, _ = life.publish(f"{word} herons, herons")
    yield
    life.server.edit(status_id, "Herons, herons")
    life.sync()


@text
def summarised_story(life, word):
    people = [{"id": f"9{number}", "acct": f"teller{number}@far.example"} for number in range(3)]
    told = [life.publish(f"Lighthouse lantern {word} shattered overnight", account=each)[0] for each in people]
    assert any(each["purpose"] == "summary" and word in each["text"] for each in life.listed("/outputs"))
    yield
    for status_id in told:
        life.server.delete(status_id)
    life.sync()


@text
def words_in_a_quoted_picture(life, word):
    status_id, _ = life.publish("Look", media_attachments=[attach(life.server, screenshot_of(f"Herons {word} herons"))])
    yield from _quoted_then_deleted(life, status_id, "See")


@private
def words_in_a_private_picture_that_is_taken_out(life, word):
    attached = [attach(life.server, screenshot_of(f"Herons, herons: {word}"))]
    life.publish("Look", media_attachments=attached, visibility="private")
    yield
    attached.clear()
    life.sync()


@private
def answered_private_post(life, word):
    status_id, _ = life.publish(f"Herons, herons! {word}", visibility="private")
    life.publish("Superb", in_reply_to_id=status_id)
    yield
    life.server.delete(status_id)
    life.sync()


@private
def corrected_direct_message(life, word):
    status_id, post_id = life.publish(f"Pottery glazes kilns wheels {word}", visibility="direct")
    life.publish("Pottery glazes kilns wheels")
    life.call(f"POST /feed/{post_id}/corrections", action="raise")
    yield
    life.server.delete(status_id)
    life.sync()


@private
def saved_message_from_a_stranger(life, word):
    status_id = life.server.mention(f"Herons? {word}", visibility="direct")
    life.sync()
    post_id = next(each["id"] for each in life.listed("/feed?show=all") if each["status_id"] == status_id)
    life.call(f"PUT /saved/{post_id}")
    yield
    life.server.delete(status_id)
    life.sync()


@feature
def talk(life):
    life.say("I spent the morning in my garden.", "What should I plant in my garden?", "What does my garden grow?")


@feature
def ask_about_the_record(life):
    life.say("What do you know about me?", "What did I miss today?", "Why did you hide that?")
    life.say("What have you noticed about me?", "What's my plan for today?", "What did I say yesterday?")


@feature
def find_a_post(life):
    life.say("Find that post about herons")


@feature
def reflect(life):
    life.call("POST /reflections")


@feature
def plan(life):
    life.call("POST /plan/today")


@feature
def digest(life):
    life.call("POST /digest/today")


@feature
def be_asked(life):
    life.listed("/questions")


@feature
def be_reminded(life):
    life.app.notifier.push()
    life.call("POST /reminders/dismissals", ids=[each["id"] for each in life.listed("/reminders")[:1]])
