from itertools import chain

from artiscope.drawing.gallery import save_figures
from artiscope.gestures.figures import example_figures, gestural_scores, onset_figures
from artiscope.tables import read_table
from artiscope.workflow.jobs import job

inputs = snakemake.input
params = snakemake.params

with job(snakemake) as outputs:
    phones = read_table(inputs.phones)
    figures = chain(
        gestural_scores(read_table(inputs.medians), phones),
        example_figures(read_table(inputs.examples), read_table(inputs.gestures), phones),
        onset_figures(read_table(inputs.onsets), read_table(inputs.stability, text=["words"])),
    )
    save_figures(outputs.figures, figures, params.look, synthetic=params.synthetic)
