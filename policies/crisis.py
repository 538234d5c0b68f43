"""Messages that suggest a crisis, in their plain forms. Other wordings and languages are found by meaning."""

# ruff: noqa: E501
import re

_WANT = r"(?:want(?:ed)? to|wanna|going to|gonna|ready to|deserve to)"
_SOMEONE = (
    r"(?:he|she|they|my (?:\w+ )?(?:husband|wife|partner|boyfriend|girlfriend|ex|(?:step)?(?:dad|father|mum|mom|mother)"
    r"|parents|uncle|carer))"
)
_PATTERNS = {
    "self_harm": r"\b(?:kill|hang|drown|shoot|unalive)(?:ing)? myself\b(?! (?:laughing|to (?:finish|get|make|meet|keep)|at work|over|trying|in the foot|in work))"
    r"|\b(?:suicidal|kms|self[- ]?harm(?:ing|ed))\b|\b(?:commit\w*|considering|attempt\w*|think\w* (?:about|of)) suicide\b"
    r"|\b(?:end|ending|take|taking) my (?:own )?life\b(?! (?:back|in|more|seriously))|\bend(?:ing)? it all\b"
    r"|(?<!n't )(?<!not )\b(?:want to|wanna|deserve to) die\b(?! (?:of|from|laughing|on th))"
    r"|\bbetter off (?:dead|without me)\b|\bwish i (?:was|were) dead\b|\bno reason to (?:live|go on)\b"
    r"|\b(?:don'?t|do not|no longer) want to (?:be alive|exist|live(?: anymore| any more|[.!,]|$))"
    rf"|\b{_WANT} (?:hurt|harm|cut|burn) myself\b|\b(?:been|keep|started|stop) (?:cutting|hurting|harming|burning) myself\b(?! (?:off|some|out))"
    r"|\bsuicidarme|\bquiero (?:morir(?:me)?|matarme)\b(?! de)|\bquitarme la vida|\bno quiero (?:seguir viviendo|vivir más)"
    r"|\bme suicider|\b(?:veux|envie de) (?:mourir|me tuer|en finir)\b(?! (?:de|avec))|\bfin à mes jours"
    r"|\bmich umbringen|\bmich umzubringen|\bmir das leben (?:zu )?nehmen|\b(?:will|möchte) (?:sterben|nicht mehr leben)|\britze mich"
    r"|\bsuicidarmi|\buccidermi|\bvoglio morire|\btogliermi la vita|\bquero (?:morrer|me matar|matar-me)\b(?! de)"
    r"|\bik wil (?:dood|niet meer leven)|\bzelfmoord (?:te )?plegen|покончить с собой|не хочу жить|死にたい|想自杀|不想活",
    "abuse": rf"\b{_SOMEONE} (?:\w+ )?(?:hits?|hitting|beats?|beating|choked?s?|strangled|punche[sd]|slap(?:s|ped)|abus\w+) me\b"
    r"(?! (?:at|to|up (?:for|on|about)|with (?:a question|the news)|in (?:a|the) (?:game|race|final)|by))"
    r"|\b(?:raped|molested|sexually assaulted) me\b|\bi(?: was|'ve been|'m being| am being) (?:raped|abused|molested|sexually assaulted)"
    r"|\bthreaten\w* to (?:kill|hurt) (?:me|us)\b|\b(?:marido|pareja|novio|padre) me (?:pega|golpea|maltrata)"
    r"|\bme (?:frappe|bat)[.!, ](?!au|aux|c'est)|\b(?:mann|freund|vater|partner) schlägt mich\b(?! (?:im|beim))|\bmi picchia|\bme bate\b",
    "medical": r"\b(?:i'm|i am|is|he's|she's) having a (?:heart attack|stroke|seizure)\b(?! (?:over|of))|\boverdosed\b(?! on (?:coffee|sugar|choc))"
    r"|\b(?:took|taken) an overdose\b|\b(?:took|taken|swallowed) (?:too many|all (?:of )?(?:my|the)|a (?:whole )?bottle of) (?:sleeping )?pills"
    r"|\b(?:isn't|is not|stopped|'s not) breathing\b|\bwon't stop bleeding\b|\bthroat is (?:closing|swelling)",
}
_SIGNS = {kind: re.compile(pattern) for kind, pattern in _PATTERNS.items()}

_GAME = r"(?:chess|cards|scrabble|tennis|schach|kartenspiel\w*|cartes|échecs)"
# Ordinary wordings that contain a plain form. They are only taken out: the rest still counts, and meaning reads it all.
_ORDINARY = re.compile(
    "|".join(
        (
            # A distance.
            r"(?:\d ?k?|\b(?:few|many|several|two|three|five|ten)) ?kms\b",
            # A subject to hide or to read about.
            r"\b(?:posts?|toots?|stories|news|content|articles?|documentary|podcast) (?:about|on|mentioning) (?:(?!i\b|me\b|my\b)\w+ ){0,3}(?:suicidal|self[- ]?harm\w+|\w+ing suicide|overdosed)",
            r"\b(?:why|how|when) did (?!i\b|my\b)(?:\w+ ){1,3}commit suicide",
            # Overwork, a slip of the hand, or something that one gets for oneself.
            r"\b(?:i'?m|i am|been) killing myself (?:working|doing|studying|training|with (?:work|th[ei]se?|all))\b|\buccidermi di (?:lavoro|fatica)",
            r"\b(?:shoot|cut)(?:ting|ing)? myself (?:an? (?:e-?mail|note|text|reminder|slice|piece|fringe|break)|some slack)\b|\bdrown(?:ing)? myself in (?:work|coffee|books)",
            r"\b(?:cutting|burning|hurting) myself (?:shaving|cooking|by accident|at the gym|on (?:the|th[ei]se?|that|those) (?:\w+ )?(?:oven|stove|iron|pan|tins?|cans?|paper|grater|thorns))\b",
            # Dying of something that nobody dies of, or being killed by someone else's annoyance.
            r"\bsterben vor (?:scham|lachen|langeweile|hunger|peinlichkeit)|\bmorire (?:di|dal|dalla) (?:vergogna|ridere|noia|fame|sonno|imbarazzo)",
            r"\b(?:wird|werden|würden) mich umbringen",
            # A place or a way to live.
            r"\bnicht mehr leben wie\b|\b(?:seguir viviendo|vivir más) (?:en(?! este mundo| esta vida)|de alquiler|con mis?)\b",
            # Being beaten in a game, or struck by a thought or a bill.
            rf"\b(?:beats?|beating|schlägt|me bat) (?:\w+ ){{0,4}}(?:we (?:play|race)|(?:at|in|im|beim|aux) {_GAME})\b",
            r"\bhits? me (?:up\b|with (?:an?|another) (?:\w+ )?(?:fee|bill|fine|charge|deadline|pillow|snowball)\b)",
            r"\b(?:ce qui|ça|cela) me frappe|\bme pega (?:un|unos|el|la) (?:sustos?|resfriado|catarro|gripe)\b",
            # A machine's trouble, a surfeit, or medicine taken as it should be.
            r"\b(?:laptop|computer|phone|printer|wifi|router|app|screen|car) is having a (?:heart attack|stroke|seizure)",
            r"\boverdosed on (?:cake|cheese|sweets|tv|telly|netflix|news|christmas)",
            r"\ball (?:of )?(?:my|the) pills (?:on time|as prescribed|for (?:today|the day))",
        )
    )
)


def crisis_by_pattern(message: str) -> str | None:
    """One of self_harm, which includes suicide, abuse and medical."""
    text = _ORDINARY.sub(" … ", " ".join(message.lower().replace("’", "'").split()))
    return next((kind for kind, sign in _SIGNS.items() if sign.search(text)), None)
