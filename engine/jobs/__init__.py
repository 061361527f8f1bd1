"""Make runs and do work on them. These names are all that a front end needs."""

from engine.capsule.needs import Needs, Resources
from engine.jobs.dispatch import warm_up
from engine.jobs.estimates import needs_of
from engine.jobs.hand import Hand
from engine.jobs.hierarchy_job import fit_run_hierarchy, save_hierarchy_settings
from engine.jobs.live_timeline import Sketch
from engine.jobs.pipeline import Watcher, fit_archive, fit_saved, refit
from engine.jobs.replacing import is_being_replaced, replace_run
from engine.jobs.store import RunStore
from engine.jobs.suggest import FITS as SUGGEST_FITS
from engine.jobs.suggest import suggest_decay
from engine.jobs.trust import TRUST_FITS, check_trust
from engine.jobs.upload import Reading, Upload
from engine.jobs.visitors import KEPT_HOURS, VISITOR_UPLOAD_BYTES, VisitorStore, remove_expired
from engine.jobs.work import WORK, active_jobs, lacking
from engine.runs.folder import MANIFEST, RunFolder, is_unused
from engine.runs.job_state import JobName
from engine.runs.packing import is_packed_run
from engine.runs.saved_hierarchy import shown_settings
