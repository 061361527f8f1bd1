"""The words with which a message names a day, in the languages that dates are read in."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from engine.archive.dates.names import MONTHS, WEEKDAYS
from engine.corpus.stop_words import stop_words_of

# The day before yesterday; yesterday; today; and "last", as it stands beside a weekday. Locale data lacks these.
_RELATIVE = {
    "en": "day before yesterday, night before last; yesterday, last night, last evening; "
    "today, to-day, tonight, to-night, this day, this morning, this afternoon, this evening; last, past",
    "fr": "avant-hier; hier; aujourd'hui, aujourd’hui, ce matin, ce soir; dernier, passé",
    "de": "vorgestern; gestern; heute; letzten, vorigen, vergangenen",
    "es": "anteayer, antes de ayer; ayer, anoche; hoy; pasado",
    "it": "l'altro ieri, ieri l'altro, avantieri; ieri; oggi, stamattina, stasera; scorso, scorsa",
    "pt": "anteontem; ontem; hoje; passado, passada",
    "nl": "eergisteren; gisteren; vandaag, vanmorgen; afgelopen, vorige",
    "ca": "abans-d'ahir; ahir; avui; passat",
    "ro": "alaltăieri; ieri; astăzi, azi; trecută",
    "da": "i forgårs; i går, igår, i gaar; i dag, idag; sidste",
    "sv": "i förrgår; i går, igår; i dag, idag; förra",
    "no": "i forgårs; i går, igår; i dag, idag; sist, forrige",
    "fi": "toissapäivänä; eilen; tänään; viime",
    "pl": "przedwczoraj; wczoraj; dzisiaj, dziś; zeszły, ubiegły",
    "cs": "předevčírem; včera; dnes; minulý, minulé",
    "sk": "predvčerom; včera; dnes; minulý, minulú",
    "sl": "predvčerajšnjim; včeraj; danes; prejšnji",
    "hr": "prekjučer; jučer; danas; prošli",
    "hu": "tegnapelőtt; tegnap; ma; múlt",
    "ru": "позавчера, третьего дня; вчера; сегодня; прошлый, прошлое",
    "uk": "позавчора; вчора, учора; сьогодні; минулий",
    "bg": "завчера; вчера; днес; миналия, миналата",
    "el": "προχθές, προχτές; χθες, χτες; σήμερα; περασμένη, περασμένο",
    "tr": "evvelsi gün; dün; bugün; geçen",
    "la": "nudius tertius; heri; hodie; praeterita",
    "ar": "أول أمس; أمس; اليوم; الماضي",
    "hi": "बीते परसों; बीते कल; आज; पिछले",  # कल alone is tomorrow too
}
_LOCALES = {"de": ("de", "de_AT"), "ar": ("ar", "ar_SY"), "no": ("nb",)}
_ENGLISH_SHORT = {"jany": 1, "feby": 2, "apl": 4, "augt": 8, "sept": 9, "septr": 9, "octr": 10, "novr": 11, "decr": 12}


class DayWords(NamedTuple):
    """All in small letters."""

    months: dict[str, int]  # from 1
    weekdays: dict[str, int]  # Monday is 0
    relative: dict[str, int]  # days after the message's own
    last: set[str]


def day_words(languages: Sequence[str]) -> DayWords:
    """Gather the words of an archive's languages. Where they disagree the first, which is its main one, decides."""
    words = DayWords({}, {}, {}, set())
    for language in reversed(languages):
        words.months.update(_names(language, "months"))
        words.weekdays.update(_names(language, "days"))
        if language not in _RELATIVE:
            continue
        *days, last = (listed.split(", ") for listed in _RELATIVE[language].split("; "))
        words.last.update(last)
        # The French for yesterday is the German for here.
        others = [other for other in languages if other != language]
        for lag, phrases in enumerate(days, -2):
            for phrase in phrases:
                if not any(phrase in stop_words_of(one) and phrase not in _RELATIVE.get(one, "") for one in others):
                    words.relative[phrase] = lag
        if language == "en":
            words.relative.update({"tomorrow": 1, "to-morrow": 1, "day after tomorrow": 2})
    return words


def _names(language: str, unit: str) -> dict[str, int]:
    if language == "en":
        if unit == "days":
            return {name: number for number, name in enumerate(WEEKDAYS)}
        return _ENGLISH_SHORT | {name[:size]: number for number, name in enumerate(MONTHS, 1) for size in (3, 9)}
    names = {}
    for code in _LOCALES.get(language, (language,)):
        with suppress(UnknownLocaleError):
            table = getattr(Locale.parse(code), unit)
            for context in ("format", "stand-alone"):
                for number, name in table[context]["wide"].items():
                    names[name.lower().removeprefix("de ").removeprefix("d’")] = number
    return names
