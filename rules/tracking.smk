from artiscope.pipeline.tracker import Tracker
from artiscope.pipeline.warm_start import warm_python

# On a cluster's node Snakemake reads the rules again, only to run the one job that it was given.
if workflow.is_main_process:
    TRACKER = explained(Tracker, workflow, RESULTS, rules.all.input)


onstart:
    TERMINAL.started(len(workflow.dag), explained(TRACKER.begin_run))
    if workflow.local_exec:
        sys.executable = warm_python(sys.executable)


onsuccess:
    TERMINAL.succeeded(log)


onerror:
    TERMINAL.failed(log)
