from artiscope.acoustics.burg import TRACK_POINTS
from artiscope.acoustics.formants import measure_formants
from artiscope.acoustics.voices import require_one_voice_each
from artiscope.continuum.vowels.analysis import FORMANT_BATCHES
from artiscope.continuum.vowels.tabulating import checked_tokens
from artiscope.continuum.vowels.tokens import vowels_of
from artiscope.corpus.analysis import UTTERANCES, of_corpus
from artiscope.corpus.tables import audio_sources
from artiscope.sources.manifest import source_root
from artiscope.tables import write_table
from artiscope.workflow.jobs import declared_results, job

params = snakemake.params

with job(snakemake) as outputs:
    results = declared_results(snakemake)
    root = source_root(snakemake.input.source, params.recordings)
    sources = audio_sources(root, results.table(of_corpus(UTTERANCES)))
    vowels = vowels_of(checked_tokens(results))
    speakers = sorted(set(vowels.speaker))[int(snakemake.wildcards.batch) :: len(FORMANT_BATCHES)]
    vowels = vowels[vowels.speaker.isin(speakers)]
    if not params.speaker_by:
        require_one_voice_each(vowels, sources)
    write_table(
        outputs.formants, vowels[["token"]].join(measure_formants(vowels, sources, params.ceiling, TRACK_POINTS))
    )
