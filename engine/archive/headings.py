"""What columns are usually called."""

import re

from engine.archive.dates.names import fold

# Likeliest first, without accents.
_USUAL = {
    "date": "date, date sent, sent, sent date, datum, fecha, data, дата, dated, date written, written, datetime, "
    "timestamp, created at, created, published, التاريخ, तारीख, दिनांक, 日期, 日付",
    "text": "text, body, full text, message, content, transcription, transcript, texte, texto, testo, tekst, inhalt, "
    "contenu, текст, النص, पाठ, 正文, 内容, 本文, letter",
    "author": "author, sender, from, entity, writer, creator, office, speaker, absender, auteur, expediteur, autor, "
    "remitente, remetente, autore, mittente, afzender, verfasser, von, nadawca, автор, отправитель, المرسل, प्रेषक, "
    "作者, 发件人, sent by, written by, correspondent, user, username, newspaper, outlet",
    "recipient": "recipient, to, addressee, receiver, empfanger, destinataire, destinatario, ontvanger, adresat, "
    "адресат, получатель, 收件人, sent to",
    "subject": "subject, title, heading, headline, betreff, titel, titre, objet, asunto, titulo, titolo, oggetto, тема",
    "id": "id, identifier, message id, document id, doc id",
    "year": "year, yyyy, yr, jahr, annee, ano, anno, jaar, rok, год, 年",
    "month": "month, mm, mon, monat, mois, mes, mese, maand, miesiac, месяц, 月",
    "day": "day, dd, tag, jour, dia, giorno, dag, dzien, день, число, 日",
}
USUAL = {meaning: [fold(name) for name in names.split(", ")] for meaning, names in _USUAL.items()}
ROLES = ("date", "text", "author", "recipient", "subject", "id")
_KNOWN = {name for names in USUAL.values() for name in names}
# Dates in the life of a record or a person, and not of the message.
_CLERICAL = re.compile(
    r"\b(?:added|modified|updated|access(?:ed)?|scanned|digiti[sz]ed|photographed|(?:ex|im)ported|catalogu?ed|"
    r"transcribed|(?:up|down)loaded|retrieved|entered|declassified|born|birth|died|death)\b"
)


def plain(heading: str) -> str:
    """Lower-case words: "dateSent" and "Date_sent" are both "date sent"."""
    return " ".join(re.split(r"[\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))).strip()


def names_of(heading: str) -> list[str]:
    """List a heading's plain names: the whole, and the telling part of one like "meta.date" or "sender.name"."""
    steps = [plain(step) for step in heading.split(".")]
    while len(steps) > 1 and steps[-1] in ("name", "value", "display name", "plain", ""):
        steps.pop()
    return [plain(heading), steps[-1]]


def is_usual(heading: str) -> bool:
    return len(heading) < 60 and plain(heading) in _KNOWN


def suggests_date(heading: str) -> bool:
    words = set(plain(heading).split())
    return not is_clerical(heading) and bool(words & {*USUAL["date"], "time"} or plain(heading) in USUAL["date"])


def is_clerical(heading: str) -> bool:
    return bool(_CLERICAL.search(plain(heading)))
