from artiscope.acoustics import analysis as acoustics
from artiscope.continuum import analysis as continuum
from artiscope.continuum.systems import SCORING
from artiscope.continuum.vowels import analysis as vowels
from artiscope.continuum.vowels.analysis import given_models, scored_by_needs, token_inputs
from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_corpus, of_speaker
from artiscope.corpus.plan import files_named, recordings_in_place
from artiscope.corpus.settings import ClockSettings
from artiscope.ema import analysis as ema
from artiscope.sources import sizing
from artiscope.sources.addresses import is_demo
from artiscope.studies.tokens import analysis as tokens


wildcard_constraints:
    scored="[^/]+",
    batch="[0-9]+",


scored_by = lambda w: (STUDY.corpora[w.corpus] if w.get("corpus") else STUDY.speakers[w.scored]).scored_by
checked_tokens = every(
    of_corpus(corpus.UTTERANCES), of_corpus(corpus.TOKENS), acoustics.AUDIO_QUALITY, acoustics.AUDIO_QUALITY_LEDGER
)
# The models that give scores, and their descriptions, if an entry is `scored_by` a corpus of this study.
models_scoring = lambda w: [
    at(pattern, corpus=name, feature=feature, system=system)
    for name in STUDY.corpora.keys() & {scored_by(w)}
    for feature in STUDY.values("feature", corpus=name)
    for system in SCORING
    for pattern in (continuum.MODEL, continuum.MODEL_DESCRIPTION)
]


rule measure_formants:
    """The formants of the vowels of some of a corpus's speakers."""
    input:
        checked_tokens,
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
    output:
        formants=at(vowels.FORMANTS),
    log:
        log_of("measure_formants/{corpus}/{batch}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3),
        runtime=minutes(10),
    params:
        speaker_by=lambda w: STUDY.corpora[w.corpus].speaker_by,
        ceiling=lambda w: STUDY.corpora[w.corpus].formant_ceiling,
        recordings=lambda w: recordings_in_place(STUDY.corpora[w.corpus]),
    script:
        "../scripts/measure_formants.py"


rule score_corpus:
    """The scores of a corpus that is `scored_by` another's continuums."""
    input:
        checked_tokens,
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
        models=models_scoring,
    output:
        scores=at(vowels.GIVEN_SCORES),
    log:
        log_of("score_corpus/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: lambda w: scored_by_needs(CONFIG, scored_by(w))[0]
    resources:
        mem_mb=lambda w, input: scored_by_needs(CONFIG, scored_by(w))[1] + sizing.memory_for(input, 2),
        runtime=minutes(60),
    params:
        reads=lambda w: given_models(CONFIG, scored_by(w)),
        recordings=lambda w: recordings_in_place(STUDY.corpora[w.corpus]),
    script:
        "../scripts/score_corpus.py"


rule tabulate_scores:
    """Each token's context, metadata, formants and scores."""
    input:
        checked_tokens,
        every(of_corpus(corpus.PHONE_SET), vowels.FORMANTS),
        lambda w: every(*token_inputs(STUDY.corpora[w.corpus]))(w),
    output:
        tokens=at(vowels.SCORED_TOKENS),
        tracks=at(vowels.VOWEL_TRACKS),
        about=at(vowels.ABOUT_TOKENS),
    log:
        log_of("tabulate_scores/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        features=lambda w: STUDY.values("feature", corpus=w.corpus),
        is_scored=lambda w: bool(scored_by(w)),
        metadata=lambda w: STUDY.corpora[w.corpus].metadata,
        pronunciations=lambda w: STUDY.corpora[w.corpus].pronunciations,
        reads=lambda w: files_named(STUDY.corpora[w.corpus], "metadata", "pronunciations"),
    script:
        "../scripts/tabulate_scores.py"


rule weigh_scores:
    """Whether the scores or the formants tell the vowels apart better."""
    input:
        descriptions=every(continuum.MODEL_DESCRIPTION),
        tokens=rules.tabulate_scores.output.tokens,
        labels=at(continuum.FRAME_LABELS),
    output:
        separation=at(continuum.VOWEL_SEPARATION),
        formant_accuracy=at(continuum.FORMANT_ACCURACY),
    log:
        log_of("weigh_scores/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        seed=CONFIG.seed,
    script:
        "../scripts/weigh_scores.py"


rule plot_vowels:
    """The vowel space, by formants and by scores."""
    input:
        models=lambda w: every(continuum.MODEL_DESCRIPTION)(w) + models_scoring(w),
        tokens=rules.tabulate_scores.output.tokens,
        verdicts=rules.check_audio.output.verdicts,
    output:
        figures=report(
            directory(at(vowels.VOWEL_FIGURES)), patterns=FIGURE_FILES, category="{corpus}", subcategory="Vowels"
        ),
    log:
        log_of("plot_vowels/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        train=lambda w: STUDY.corpora[w.corpus].train,
        reads=lambda w: given_models(CONFIG, scored_by(w)),
        synthetic=lambda w: is_demo(STUDY.corpora[w.corpus].source),
    script:
        "../scripts/plot_vowels.py"


rule check_tongue:
    """Score a speaker's audio, and correlate the scores and formants with the sensors."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.scored]),
        models=models_scoring,
        utterances=at(of_speaker(corpus.UTTERANCES), speaker="{scored}"),
        tokens=at(tokens.SPEAKER_TOKENS, speaker="{scored}"),
        signals=at(ema.SIGNALS, speaker="{scored}"),
    output:
        acoustics=at(vowels.ACOUSTIC_TOKENS),
        check=at(vowels.TONGUE_CHECK),
    log:
        log_of("check_tongue/{scored}.log"),
    conda:
        ENVIRONMENT
    threads: lambda w: scored_by_needs(CONFIG, scored_by(w))[0]
    resources:
        mem_mb=lambda w, input: scored_by_needs(CONFIG, scored_by(w))[1] + sizing.memory_for(input.models, 2),
        runtime=minutes(30),
    params:
        clock=lambda w: STUDY.speakers[w.scored].part(ClockSettings),
        channel=lambda w: STUDY.speakers[w.scored].audio_channel,
        ceiling=lambda w: STUDY.speakers[w.scored].formant_ceiling,
        reads=lambda w: given_models(CONFIG, scored_by(w)),
        seed=CONFIG.seed,
        recordings=lambda w: recordings_in_place(STUDY.speakers[w.scored]),
    script:
        "../scripts/check_tongue.py"


rule plot_tongue:
    """The scores and formants against the sensors."""
    input:
        check=rules.check_tongue.output.check,
    output:
        figures=report(
            directory(at(vowels.TONGUE_FIGURES)),
            patterns=FIGURE_FILES,
            category="{scored}",
            subcategory="Audio against the tongue",
        ),
    log:
        log_of("plot_tongue/{scored}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.scored].source),
    script:
        "../scripts/plot_tongue.py"
