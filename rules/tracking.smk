from artiscope.pipeline.failures import failure_messages
from artiscope.pipeline.tracker import Tracker

# On a cluster's node Snakemake reads the rules again, only to run the one job that it was given.
if workflow.is_main_process:
    TRACKER = explained(Tracker, workflow, RESULTS, rules.all.input)


onstart:
    for remark in explained(TRACKER.begin_run):
        logger.warning(remark)


onerror:
    for message in failure_messages(RESULTS):
        print(f"\n{message}\n", file=sys.stderr)
