rule measure_formants:
    """F1 and F2 of a corpus's vowels."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
        utterances=at(layout.of_corpus(layout.UTTERANCES)),
        tokens=at(layout.of_corpus(layout.TOKENS)),
        ledger=rules.compute_vectors.output.ledger,
    output:
        formants=at(layout.FORMANTS),
    log:
        LOGS / "measure_formants/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0.2),
        runtime=minutes(10),
    params:
        channel=lambda w: STUDY.corpora[w.corpus].audio_channel,
        reads=lambda w: STUDY.recordings_in_place(STUDY.corpora[w.corpus]),
    script:
        "../scripts/measure_formants.py"


rule tabulate_scores:
    """Each token's scores and formants, and which of them tell the vowels apart better."""
    input:
        every(layout.of_corpus(layout.UTTERANCES), layout.of_corpus(layout.TOKENS)),
        every(layout.SPEAKER_SETS, layout.FORMANTS, layout.TOKEN_SCORES, layout.MODEL_DESCRIPTION),
    output:
        tokens=at(layout.SCORED_TOKENS),
        separation=at(layout.VOWEL_SEPARATION),
        means=at(layout.VOWEL_MEANS),
    log:
        LOGS / "tabulate_scores/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        features=lambda w: STUDY.features[w.corpus],
        seed=CONFIG.seed,
    script:
        "../scripts/tabulate_scores.py"


rule check_tongue:
    """Score a speaker's audio, and correlate the scores and formants with the sensors."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.scored]),
        models=lambda w: STUDY.models_scoring(w.scored),
        utterances=at(layout.of_speaker(layout.UTTERANCES), speaker="{scored}"),
        tokens=at(layout.SPEAKER_TOKENS, speaker="{scored}"),
        signals=at(layout.SIGNALS, speaker="{scored}"),
    output:
        acoustics=at(layout.ACOUSTIC_TOKENS),
        check=at(layout.TONGUE_CHECK),
    log:
        LOGS / "check_tongue/{scored}.log",
    conda:
        ENVIRONMENT
    threads: lambda w: encoding_needs(STUDY.speakers[w.scored].scored_by)[0]
    resources:
        mem_mb=lambda w, input: encoding_needs(STUDY.speakers[w.scored].scored_by)[1]
        + sizing.memory_for(input.models, 2),
        runtime=minutes(30),
    params:
        clock=lambda w: STUDY.speakers[w.scored].part(ClockSettings),
        channel=lambda w: STUDY.speakers[w.scored].audio_channel,
        seed=CONFIG.seed,
        reads=lambda w: STUDY.recordings_in_place(STUDY.speakers[w.scored]),
    script:
        "../scripts/check_tongue.py"
