"""Text and Markdown. Each paragraph or list item is an entry, with any title above it.

A file's name, a heading or a label dates what follows. Any other date is part of the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.token import Token

from guardian.limits import MAX_IMPORT_NESTING
from guardian.memory.diary.dating import Dated, Dater, whole_stamp
from guardian.memory.diary.entry import DiaryEntry, fault_at
from guardian.memory.diary.markup import WIKI_LINK, plain, without_hidden
from guardian.understanding.time import Stamp, stamp_in

QUOTED = "Quotation"
"""The speaker of a block quote, whose words are not the user's."""

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w -]+[:=])(.*?\n)\1[ \t]*(?:\n|$)", re.DOTALL)
_LABELS = ("date", "datum", "fecha", "data", "day", "created(?:[ _-](?:at|on))?|(?:date[ _-]created|creation[ _-]date)")
_LABEL = re.compile(rf"[*_]*(?:{'|'.join(_LABELS)})[*_]* *::?[*_]*\s*(.+)", re.IGNORECASE)
_FIELD = re.compile(r"[*_]*\w+[*_]*::?[*_]*\s")
_AFTER_A_DATE = re.compile(r"[*_\])]*(?:[.,]?\s*$|\s*[:|\t—–]|\s+- )[*_\s]*")
_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\d.]\d|\d)")
_ONLY_A_YEAR = re.compile(r"(?:(?:my|the) )?(?:diary|journal|notes|log|year|tagebuch|diario)?", re.IGNORECASE)
_DAY_ALONE = re.compile(r"(?:[^\W\d]+,? (?:the )?)?\d\d?(?:st|nd|rd|th|\.)?")
_DECORATION = " -—–:,|*_()[]=#"
_QUERIES = ("dataview", "dataviewjs", "tasks", "query")
_PLAIN_LINE = 7  # Below every level of heading.


@dataclass(frozen=True)
class _Day:
    dated: Dated
    level: int = 0
    """That of the heading that set it."""
    is_firm: bool = False
    """Set by a heading or a name that is a date, so that no line below can change it."""
    by_list_item: bool = False


class Notes:
    def __init__(self, path: PurePosixPath, text: str, dater: Dater) -> None:
        self._path, self._text, self._dater = path, text, dater
        self._is_markdown = path.suffix.lower() not in (".txt", ".text")
        self._of_file: _Day | None = None
        self._day: _Day | None = None
        self._month = ""
        self._outer_year: tuple[int, int | None] | None = None
        """The level of a heading that merely mentions a year, and the year to go back to after it."""
        self._titles: list[tuple[int, str]] = []
        self._lines: list[str] = []
        self._is_quote, self._first_line = False, 0

    def entries(self) -> Iterator[DiaryEntry]:
        body = self._read_head()
        body = without_hidden(body) if self._is_markdown else body
        reader = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_IMPORT_NESTING + 4})
        tokens = reader.disable(["reference", "inline", "code", "html_block"]).parse(body)
        around: list[Token] = []
        quotes: list[bool] = []
        source = body.split("\n")
        self._first_line = next((number for number, line in enumerate(source) if line.strip()), 0)
        for token in tokens:
            around = around[: token.level] + [token] * (token.nesting == 1)
            if token.type == "blockquote_open":  # Obsidian's callouts are the user's own words.
                quotes.append(not re.search(r">\s*\[!\w+\]", source[token.map[0] if token.map else 0]))
            elif token.type == "blockquote_close":
                quotes.pop()
            if token.map:
                with fault_at(str(self._path), f"line {token.map[0] + 1}"):
                    if sum(each.type in ("list_item_open", "blockquote_open") for each in around) > MAX_IMPORT_NESTING:
                        raise ValueError(f"lists or quotes are nested over {MAX_IMPORT_NESTING} deep. Flatten them")
            if token.content and token.map and token.info not in _QUERIES:
                self._is_quote = any(quotes)
                yield from self._block(token, token.map[0], around, source)
        yield from self._flush()

    def _block(self, token: Token, first: int, around: list[Token], source: list[str]) -> Iterator[DiaryEntry]:
        in_list = any(each.type == "list_item_open" for each in around)
        level = int(around[-1].tag[1]) if around and around[-1].type == "heading_open" else 0
        for number, line in enumerate(token.content.split("\n"), start=first):
            line = re.sub(r"^\[!\w+\][+-]? *|^\| (?!.*\|)", "", line.strip())  # A callout's kind, and jrnl's margin.
            with fault_at(str(self._path), f"line {number + 1}"):
                if token.type == "fence" or self._is_quote:
                    self._lines.append(line)
                elif level:
                    yield from self._heading(line, level, in_list)
                elif in_list and len(around) == 3 and _is_numbered_by_its_day(source[number].strip()):
                    yield from self._line(source[number].strip(), in_list=False)
                elif number == self._first_line and _is_a_title_with_a_year(line):
                    yield from self._heading(line, 1, in_list)
                else:
                    yield from self._line(line, in_list)
        if self._lines and not level:
            yield from self._flush()

    def _read_head(self) -> str:
        """Takes the dates of the path and the front matter, and gives the text with the latter blanked."""
        name = re.sub(r"^.*?((?:19|20)\d\d)/(\d\d)/(\d\d)$", r"\1-\2-\3", str(self._path.with_suffix("")))
        *folders, stem = name.split("/")
        with fault_at(str(self._path), "its name"):
            for folder in folders[-2:]:
                if not folder.lower().endswith((".zip", "gz")):  # An archive is named for the day of the export.
                    self._note_period(folder, 0)
            stamp, stem = self._stamp_of_title(stem)
            if stamp:
                self._of_file = _Day(self._dater.read(stamp, stem), is_firm=whole_stamp(stem) is not None)
            else:
                self._note_period(stem, 0)
        front = _FRONT_MATTER.match(self._text)
        stated = (re.search(rf"(?im)^(?:{label}) *[:=](.*)", front[2] if front else "") for label in _LABELS)
        for value in (each[1] for each in stated if each and not (self._of_file and self._of_file.is_firm)):
            if (stamp := stamp_in(value)) and stamp.written.day:
                with fault_at(str(self._path), "its front matter"):
                    self._of_file = _Day(self._dater.read(stamp, value))
                break
        self._day = self._of_file
        return "\n" * front[0].count("\n") + self._text[front.end() :] if front else self._text

    def _stamp_of_title(self, title: str) -> tuple[Stamp | None, str]:
        """Under a month, "Tuesday 3rd" is a date too. A version is none unless it opens the title."""
        if self._month and _DAY_ALONE.fullmatch(title) and (stamp := whole_stamp(f"{title} {self._month}")):
            return stamp, f"{title} {self._month}"
        stamp = stamp_in(title[:200])
        if not stamp or not stamp.written.day or stamp.is_a_range:
            return None, title
        if stamp.written.maybe_a_number and not (stamp.written.either_order and stamp.written.year):
            is_set_off = not title[: stamp.start].strip(_DECORATION) and _AFTER_A_DATE.match(title, stamp.end)
            return stamp if is_set_off else None, title
        return stamp, title

    def _heading(self, title: str, level: int, in_list: bool) -> Iterator[DiaryEntry]:
        title = " ".join((label[1] if (label := _LABEL.fullmatch(title)) and whole_stamp(label[1]) else title).split())
        if self._day and 0 < level <= self._day.level and not in_list:
            yield from self._flush()
            self._day = self._of_file
        if self._outer_year and level <= self._outer_year[0]:
            self._dater.year, self._outer_year = self._outer_year[1], None
        stamp, dated_title = self._stamp_of_title(title)
        opens = bool(stamp and not stamp.is_spoken_of and not dated_title[: stamp.start].strip(_DECORATION))
        is_within_a_day = bool(self._day and self._day.is_firm)
        if stamp and not (is_within_a_day and (in_list or not opens)):
            yield from self._start_day(level)
            self._day = _Day(self._dater.read(stamp, dated_title), level, is_firm=opens)
            title = " ".join(f"{dated_title[: stamp.start]} {dated_title[stamp.end :]}".split()).strip(_DECORATION)
            level = _PLAIN_LINE if opens else level
        elif not is_within_a_day and self._note_period(title, level):
            title = ""
        self._titles += [(level, title)] if title else []

    def _note_period(self, title: str, level: int) -> bool:
        """Whether the title is only a year or a month, and so no text."""
        title = title.replace("_", " ").strip(_DECORATION)
        for month in (title, f"{title} {self._dater.year}"):
            stamp = stamp_in(month[:200])
            if stamp and not stamp.written.day and (stamp.start, stamp.end) == (0, len(month)):
                self._dater.year, self._month = stamp.written.year, month
                return True
        years = _YEAR.findall(title)
        if len(years) != 1 or int(years[0]) > self._dater.today.year:
            return False
        is_only_that = bool(_ONLY_A_YEAR.fullmatch(_YEAR.sub("", title).strip(_DECORATION)))
        self._outer_year = None if is_only_that or not level else self._outer_year or (level, self._dater.year)
        self._dater.year, self._month = int(years[0]), ""
        return is_only_that

    def _line(self, line: str, in_list: bool) -> Iterator[DiaryEntry]:
        if (label := _LABEL.fullmatch(line)) and (stamp := whole_stamp(label[1])):
            if not (self._day and self._day.is_firm):
                if not all(map(_FIELD.match, self._lines)):
                    yield from self._flush()
                self._day = _Day(self._dater.read(stamp, label[1]), by_list_item=in_list)
        elif opening := self._opening_date(line, in_list):
            yield from self._start_day(_PLAIN_LINE)
            self._day = opening[0]
            self._lines += filter(None, [opening[1]])
        elif line != ".LOG" and not _only_links_days(line):  # With ".LOG", Notepad stamps each visit.
            self._lines.append(line)

    def _opening_date(self, line: str, in_list: bool) -> tuple[_Day, str] | None:
        """A date that labels a line, and the rest. One that starts a sentence is part of the sentence."""
        bare, day = line.lstrip("*_[(=- "), self._day
        stamp = stamp_in(bare[:80]) if re.match(r"\D{0,24}\d", bare) else None
        if not stamp or stamp.start or not stamp.written.day or stamp.is_spoken_of:
            return None
        gap = _AFTER_A_DATE.match(bare, stamp.end)
        rest = bare[gap.end() if gap else stamp.end :].lstrip("*_]). ") if bare[stamp.end :].strip(_DECORATION) else ""
        moment = stamp.moment(None, self._dater.today)
        if day and day.is_firm:  # As in jrnl's folders, where each entry of a day has its time.
            is_that_day = stamp.clock and moment and moment.date() == self._dater.day_of(day.dated)
            return (_Day(self._dater.read(stamp, bare), day.level, is_firm=True), rest) if is_that_day else None
        is_a_label = not rest or gap or stamp.clock or (stamp.written.year and not rest[0].islower())
        is_a_log = bare[0].isdigit() and bare[4:5] in "-/" and not re.match(r"(?:is|was|will)\b", rest)
        is_content = (
            (in_list and day and not day.by_list_item)
            or (line.startswith("[[") and (rest or self._of_file))
            or (rest and moment and moment.date() > self._dater.today)
            or (
                stamp.written.maybe_a_number
                and not (moment and stamp.written.year and (gap or stamp.written.either_order))
            )
        )
        if is_content or not (is_a_label or is_a_log):
            return None
        return _Day(self._dater.read(stamp, bare), day.level if day else 0, by_list_item=in_list), rest

    def _start_day(self, level: int) -> Iterator[DiaryEntry]:
        """A title that stands above days, with no text of its own, is the diary's and no entry."""
        if not self._lines:
            self._titles = [each for each in self._titles if each[0] >= level]
        yield from self._flush()

    def _flush(self) -> Iterator[DiaryEntry]:
        marked_up = "\n".join(filter(None, [*(title for _, title in self._titles), *self._lines]))
        text, speaker = plain(marked_up) if self._is_markdown else marked_up, QUOTED if self._is_quote else None
        self._titles, self._lines = [], []
        if re.search(r"\w|[^\x00-\x7f]", text):  # Not a ruled line.
            dated = self._day.dated if self._day else None
            conversation = self._path.name + (f" {self._dater.day_of(dated)}" if dated else "")
            at, written = (dated.at, dated.written) if dated else (None, None)
            yield DiaryEntry(text, at, (written, speaker), speaker, conversation, marked_up=marked_up)


def _is_numbered_by_its_day(line: str) -> bool:
    """Markdown takes "25. Januar 2026" for the 25th item of a list."""
    stamp = stamp_in(line[:80]) if line[:1].isdigit() else None
    return bool(stamp and not stamp.start and (stamp.written.year or stamp.end == len(line)))


def _is_a_title_with_a_year(line: str) -> bool:
    is_short = len(line.split()) <= 4 and not line.endswith((".", "!", "?"))
    return bool(is_short and _YEAR.search(line) and not ((stamp := stamp_in(line)) and stamp.written.day))


def _only_links_days(line: str) -> bool:
    """A daily note's way to the day before and the day after."""
    links = WIKI_LINK.findall(line)
    return any(stamp_in(target) for target, _ in links) and not re.search(r"\w", WIKI_LINK.sub("", line))
