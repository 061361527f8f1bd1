"""What a reader does with a run. `Workbench` is the way in, and the modules beside it answer questions about one.

The names here are those of the lower packages that a front end shows or offers.
"""

from engine.analysis.events.comparison import LEADING_EPISODES
from engine.analysis.events.decays import GRID as SUGGEST_GRID
from engine.analysis.events.grades import CHANCE, FAIR, FIRM, FRAGILE, ORDINARY
from engine.analysis.messages.passages import Piece
from engine.analysis.terms import SHOWN_TERMS
from engine.archive.marked_names import Kind
from engine.archive.senders import parties_in
from engine.capsule.decay import decay_weights
from engine.capsule.presets import default_topics
from engine.corpus.perspective import TIME
from engine.corpus.search_words import folded
from engine.corpus.stop_words import LANGUAGES, stop_words_of
from engine.corpus.tokens import same_word
from engine.runs.kept_mends import KeptMends, unfitted_mends
from engine.runs.note_files import runs_with_notes_of
from engine.runs.notes import TAG, Note, Notes
from engine.sprite.hierarchy import default_sizes
from engine.workbench.archive.mending import MendingDesk
from engine.workbench.archive.preview import Preview
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking
from engine.workbench.narrowing import Narrowing
from engine.workbench.notebook.slots import LastAct, Slot
from engine.workbench.search.query import Query
from engine.workbench.topics.tree import ASIDE, Tree
