"""Small inputs for the encoders."""

from trisjfsc.data import Source

ANIMALS = ["cat", "dog", "horse", "rabbit", "cow", "sheep", "goat", "mouse", "fox", "bear"]
MONEY = ["loan", "tax", "invoice", "salary", "mortgage", "debt", "price", "budget", "rent", "pension"]


def notes_csv(opening="We talked about the"):
    rows = [f"{opening} {word} today,{int(word in ANIMALS)},{int(word in MONEY)}" for word in ANIMALS + MONEY]
    return "\n".join(["note,animals,money", *rows]).encode()


def notes(opening="We talked about the"):
    return Source("notes.csv", notes_csv(opening))
