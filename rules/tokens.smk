from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.corpus.plan import files_named
from artiscope.ema import analysis as ema
from artiscope.gestures import analysis as gestures
from artiscope.studies.tokens import analysis as tokens
from artiscope.studies.tokens.settings import TokenSettings


rule tabulate_tokens:
    """One speaker's tokens with their context and the user's own columns."""
    input:
        segments=at(of_speaker(corpus.TOKENS)),
        utterances=at(of_speaker(corpus.UTTERANCES)),
        phones=at(of_speaker(corpus.PHONE_SET)),
        placement=rules.check_quality.output.placement,
        signals=rules.sample_midpoints.output.recorded,
        samples=rules.sample_midpoints.output.all_samples,
        sampling=rules.sample_midpoints.output.sampling,
    output:
        tokens=at(tokens.SPEAKER_TOKENS),
        without_metadata=at(tokens.WITHOUT_METADATA),
        notes=at(tokens.METADATA_NOTES),
        trajectories=at(tokens.TRAJECTORIES),
    log:
        log_of("tabulate_tokens/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(TokenSettings),
        point=lambda w: STUDY.speakers[w.speaker].sampling_point,
        reads=lambda w: files_named(STUDY.speakers[w.speaker], "metadata"),
    script:
        "../scripts/tabulate_tokens.py"


rule gather_tokens:
    """One table of tokens for all speakers."""
    input:
        every(tokens.SPEAKER_TOKENS, ema.SAMPLING),
        gestures=if_built(gestures.GESTURES, gestures.LAGS),
    output:
        tokens=at(tokens.ALL_TOKENS),
    log:
        log_of("gather_tokens/all.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(20),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
    script:
        "../scripts/gather_tokens.py"
