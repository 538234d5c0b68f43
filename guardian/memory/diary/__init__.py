"""Reads what diary keepers have, as entries: notes, tables, and the exports of apps."""

from guardian.memory.diary.entry import DiaryEntry
from guardian.memory.diary.files import SUFFIXES, Upload, is_read_in_a_folder, text_files
from guardian.memory.diary.reading import Diary, read_diary

__all__ = ["SUFFIXES", "Diary", "DiaryEntry", "Upload", "is_read_in_a_folder", "read_diary", "text_files"]
