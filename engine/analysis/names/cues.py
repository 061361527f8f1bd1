"""The words around a name that say what it is. Most are English; a few serve French, Spanish, Italian and Dutch."""

from collections.abc import Sequence
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from engine.archive.wording import word_set
from engine.corpus.search_words import folded


def _spellings(listed: str) -> dict[str, str]:
    """Read "captain/capt" as two spellings of the first."""
    return {spelling: title.split("/")[0] for title in listed.split() for spelling in title.split("/")}


# Any capitalised word after one of these is a name, even Hill or Brown.
SURE_TITLES = _spellings(
    "mr/mister/monsieur/herr/senor/signor/mijnheer mrs/mistress/mme/madame/frau/senora/signora/mevrouw ms "
    "miss/mlle/mademoiselle/fraulein/senorita/signorina sir lord/ld lady dr/doctr/docteur professor/prof "
    "captain/capt/captn/capitaine colonel/col/coll/colo lieutenant/lt/lieut admiral/adm alderman reverend/rev/revd "
    "senator/sen representative/rep/congressman/congresswoman uncle aunt cousin/cosen/cozen sheikh/shaikh/sheik"
)
# These are also offices and adjectives, as in "General Assembly".
TITLES = SURE_TITLES | _spellings(
    "general/gen/genl/generalissimo major/maj brigadier marshal commander commodore sergeant president/pres premier "
    "minister/primin/fonmin secretary/secy undersecretary ambassador/amb governor/gov/govr chancellor chairman "
    "chairwoman speaker commissioner director administrator mayor judge justice treasurer consul pope cardinal charge "
    "patriarch archbishop bishop dean king/roi queen/reine prince princess emperor empress shah sultan emir/amir "
    "duke/duc duchess/duchesse earl count/comte countess marquis/marquess viscount baron baroness "
    "honorable/honourable/honble"
)
# The first words of longer titles, as in "Prime Minister".
TITLE_OPENINGS = word_set("prime foreign vice under assistant acting deputy crown chief high attorney field")
TITLES_THAT_ARE_SURNAMES = word_set("king pope bishop dean duke earl prince judge marshal")
WOMENS_TITLES = word_set("mrs ms miss lady aunt queen princess empress duchess countess baroness")
WOMENS_NAMES = word_set(
    "abigail alice ann anna anne barbara betty caroline catherine charlotte dorothy eleanor eliza elizabeth ellen "
    "emily emma fanny frances hannah harriet helen henrietta isabella jane julia katherine louisa lucy margaret maria "
    "martha mary nancy rebecca sarah sophia susan"
)
NOBLE_TITLES = word_set("lord king prince emperor duke earl pope bishop archbishop")
# Two namesakes of different ranks are taken for two people. An office, such as President, goes with any rank.
RANKS = dict.fromkeys(("mr", "dr", "professor", "reverend"), "mr") | {
    title: title
    for title in WOMENS_TITLES
    | NOBLE_TITLES
    | word_set("sir senator representative lieutenant captain major colonel general admiral")
}
# Those that name a person by a land: the Duke of York.
LANDED_TITLES = word_set(
    "king queen prince princess emperor empress shah sultan duke duchess earl count countess marquis bishop archbishop"
)
# These are titles in small letters too, as in "my aunt Wight".
KIN = ("uncle", "aunt", "cousin", "cosen", "cozen")
SHORT_FORENAMES = word_set("Wm Thos Chas Geo Jno Jas Robt Saml Benj Richd Edwd Danl")
PARTICLES = word_set("de del della di da du des la le van von der den ten bin ibn al el")
SUFFIXES = word_set("jr junior senior ii iii iv vi vii viii ix xi xii xiii xiv xv xvi xxiii")

# The last word of a place's name, or the first before "of".
PLACE_HEADS = word_set(
    "street lane road square park hall garden gardens fields hill bridge river island islands isle isles bay gulf sea "
    "ocean lake canal strait straits valley mountains county city town harbour harbor coast castle inn yard point "
    "cape east west kingdom republic states indies house tower dam"
)
PLACE_OPENINGS = word_set("new north south east west st san santa fort cape lake mount port")
BODY_HEADS = word_set(
    "council committee commission assembly congress senate parliament department ministry office board bank company "
    "society association university college academy institute museum club party league agency administration bureau "
    "organization organisation corporation corp inc ltd co fleet army navy embassy government court treasury "
    "admiralty fund nations pact force dept govt secretariat corps legion delegation mission cabinet conference"
)
HEADS = PLACE_HEADS | BODY_HEADS
# These need no other word to name one body.
PROPER_HEADS = word_set("congress senate parliament admiralty treasury")
# They have a capital and are no part of a name.
FORMALITIES = word_set(
    "dear dearest poor sirs madam gentlemen excellency majesty highness esq esqr esqre messrs god heaven heavens "
    "jove christmas easter d'affaires"
)

# What the words beside a name are signs of. The archive's own habits add to these: see `kinds.py`.
BEFORE_A_PLACE = word_set("at near à te")
BEFORE_A_REGION = word_set("in en dans nel")
BEFORE_A_GOAL = word_set("to from into de naar")
BEFORE_A_PERSON = word_set("told tell asked ask dear poor thank cher chère")
AFTER_A_PERSON = word_set("said says told tells asked asks replied answered thought thinks wrote writes who dit dijo")
ARTICLES = word_set("the a an")
# Babel lists today's, and by their official names.
_OTHER_COUNTRIES = (
    "America, Britain, Great Britain, England, Scotland, Wales, Turkey, Korea, Congo, Persia, Prussia, Burma, Ceylon, "
    "Siam, Soviet Union, Yugoslavia, Czechoslovakia"
)


@cache
def countries(languages: Sequence[str]) -> frozenset[str]:
    """Give countries and continents, folded."""
    names = [name for locale in _locales(languages) for name in locale.territories.values()]
    return frozenset(map(folded, [*names, *_OTHER_COUNTRIES.split(", ")]))


@cache
def cities() -> frozenset[str]:
    """Give the cities that time zones are named after, folded. Many are people's names too."""
    return frozenset(folded(zone.rpartition("/")[2]) for zone in get_global("zone_territories"))


@cache
def tongues(languages: Sequence[str]) -> frozenset[str]:
    """Give the names of languages, folded. They are mostly adjectives, such as French."""
    return frozenset(folded(name) for locale in _locales(languages) for name in locale.languages.values())


def _locales(languages: Sequence[str]) -> list[Locale]:
    locales = []
    for language in languages:
        try:
            locales.append(Locale(language))
        except UnknownLocaleError:
            continue
    return locales
