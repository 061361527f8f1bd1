"""What columns are usually called."""

import re

from engine.archive.dates.names import fold

# Likeliest first, without accents.
_USUAL = {
    "date": "date, date sent, sent, sent date, datum, fecha, data, дата, dated, date written, written, datetime, "
    "timestamp, ts, created at, created, published, التاريخ, तारीख, दिनांक, 日期, 日付",
    "text": "text, body, body text, full text, message, content, transcription, transcript, texte, texto, "
    "testo, tekst, inhalt, contenu, текст, النص, पाठ, 正文, 内容, 本文, letter",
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
    r"transcribed|(?:up|down)loaded|retrieved|entered|declassified|born|birth|died|death|accessioned|"
    r"catalogu?ing|load|edited|o created)\b"
)
# These date a message only if it has no date of its own.
_SECOND_HAND = re.compile(
    r"\b(?:created?|creation|released?|publi(?:shed|cation)|issued|available|posted|received|submitted|filed|"
    r"recorded|record|catalog(?:ue)?|processed|indexed|archived|acquired|acquisition|reviewed|review|"
    r"due|deadline|expiry|expires|expiration|closed|last|end)\b"
)
# A catalogue says these things of every item.
_BOILERPLATE = re.compile(r"\b(?:rights|licen[cs]e|copyright|citation|provenance|disclaimer|permissions?)\b")
_DUBLIN_CORE = re.compile(r"(?:dublin core|dc|dcterms)\b")


def plain(heading: str) -> str:
    """Lower-case words: "dateSent" and "Date_sent" are both "date sent"."""
    return " ".join(re.split(r"[\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))).strip()


def names_of(heading: str) -> list[str]:
    """List a heading's plain names: the whole, and the telling part of one like "sender.name" or "dc:date[en]"."""
    steps = [plain(step) for step in re.split(r"[.:]", heading.partition("[")[0])]
    while len(steps) > 1 and steps[-1] in ("name", "value", "display name", "plain", ""):
        steps.pop()
    steps[-1] = re.sub(r"^(?:metadata|extracted|dc|dcterms) ", "", steps[-1])
    return [plain(heading), steps[-1]]


def is_usual(heading: str) -> bool:
    return len(heading) < 60 and plain(heading) in _KNOWN


def suggests_date(heading: str) -> bool:
    words = set(plain(heading).split())
    return not is_clerical(heading) and bool(words & {*USUAL["date"], "time"} or plain(heading) in USUAL["date"])


def is_clerical(heading: str) -> bool:
    return bool(_CLERICAL.search(plain(heading)))


def is_second_hand(heading: str) -> bool:
    return bool(_SECOND_HAND.search(plain(heading)))


def is_boilerplate(heading: str) -> bool:
    return bool(_BOILERPLATE.search(plain(heading)))


def is_dublin_core(heading: str) -> bool:
    return bool(_DUBLIN_CORE.match(plain(heading)))
