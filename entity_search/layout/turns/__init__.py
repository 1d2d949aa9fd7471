"""Who speaks where, as the layout of a transcript, a chat, a mail or a letter shows it."""

from .transcripts import are_speakers, layout_words, read_transcript
from .turn import ROLE_LABELS, Turn, labels_of

__all__ = ["ROLE_LABELS", "Turn", "are_speakers", "labels_of", "layout_words", "read_transcript"]
