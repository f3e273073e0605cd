rule fetch_front_end:
    """Download a pretrained encoder, if there is one, and take its checksum. Local, since it may need the network."""
    output:
        front_end=at(layout.FRONT_END),
    log:
        LOGS / "fetch_front_end/{corpus}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        encoder=lambda w: STUDY.corpora[w.corpus].model_dump()["front_end"],
        reads=lambda w: STUDY.encoder_files(w.corpus),
    script:
        "../scripts/fetch_front_end.py"


rule compute_vectors:
    """One vector for each frame of audio. Labels are joined to them afterwards."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
        utterances=at(layout.of_corpus(layout.UTTERANCES)),
        ledger=at(layout.of_corpus(layout.CORPUS_LEDGER)),
        front_end=rules.fetch_front_end.output.front_end,
    output:
        vectors=directory(at(layout.VECTORS)),
        ledger=at(layout.VECTORS_LEDGER),
    log:
        LOGS / "compute_vectors/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: lambda w: encoding_needs(w.corpus)[0]
    resources:
        mem_mb=lambda w: encoding_needs(w.corpus)[1],
        runtime=lambda w, input: sizing.minutes_for(input, 60 if STUDY.corpora[w.corpus].front_end else 2),
    params:
        channel=lambda w: STUDY.corpora[w.corpus].audio_channel,
        reads=lambda w: STUDY.recordings_in_place(STUDY.corpora[w.corpus]),
    script:
        "../scripts/compute_vectors.py"


rule check_audio:
    """Check that the labels are in time with the audio."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        ledger=rules.compute_vectors.output.ledger,
        utterances=at(layout.of_corpus(layout.UTTERANCES)),
        tokens=at(layout.of_corpus(layout.TOKENS)),
    output:
        checks=at(layout.AUDIO_CHECKS),
        verdicts=at(layout.AUDIO_VERDICTS),
        findings=at(layout.AUDIO_QUALITY),
        excluded=at(layout.EXCLUDED_AUDIO),
        ledger=at(layout.AUDIO_QUALITY_LEDGER),
    log:
        LOGS / "check_audio/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        settings=lambda w: STUDY.corpora[w.corpus].part(AudioCheckSettings),
    script:
        "../scripts/check_audio.py"


rule split_frames:
    """Give each frame its phone's feature values, split by speaker, and take the scaling from the training frames."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        findings=rules.check_audio.output.findings,
        ledger=rules.check_audio.output.ledger,
        utterances=at(layout.of_corpus(layout.UTTERANCES)),
        tokens=at(layout.of_corpus(layout.TOKENS)),
    output:
        labels=at(layout.FRAME_LABELS),
        ledger=at(layout.AUDIO_LEDGER),
        split=at(layout.SPLIT),
        speakers=at(layout.SPEAKER_SETS),
        counts=at(layout.TRAINING_COUNTS),
    log:
        LOGS / "split_frames/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(1),
    params:
        feature_table=lambda w: STUDY.corpora[w.corpus].feature_table,
        reads=lambda w: [user_files(STUDY.corpora[w.corpus])["feature_table"], str(TRIGRAPH_TABLE)],
        spelling=lambda w: STUDY.corpora[w.corpus].part(SpellingSettings),
        settings=lambda w: STUDY.corpora[w.corpus].part(SplitSettings),
        max_training=CONFIG.continuum.max_training_frames,
        seed=CONFIG.seed,
    script:
        "../scripts/split_frames.py"


rule measure_geometry:
    """Distances between the class means."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
    output:
        geometry=at(layout.GEOMETRY),
    log:
        LOGS / "measure_geometry/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(5),
        runtime=minutes(1),
    params:
        scales=lambda w: STUDY.scales(w.corpus),
    script:
        "../scripts/measure_geometry.py"


rule try_parameters:
    """One grid point's accuracy on the calibration speakers."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
        counts=rules.split_frames.output.counts,
    output:
        trial=at(layout.TRIAL),
    log:
        LOGS / "try_parameters/{corpus}/{feature}-{system}-{point}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: training_needs(wildcards, input).threads
    resources:
        mem_mb=lambda wildcards, input: training_needs(wildcards, input).mem_mb,
        runtime=lambda wildcards, input: training_needs(wildcards, input).runtime,
    params:
        scale=lambda w: STUDY.scale(w.feature),
        parameters=lambda w: STUDY.grid(w.corpus, w.feature, w.system)[w.point],
        engine=CONFIG.continuum.engine,
    script:
        "../scripts/try_parameters.py"


rule tabulate_grid:
    """A system's grid points side by side."""
    input:
        trials=every(layout.TRIAL),
    output:
        grid=at(layout.GRID),
    log:
        LOGS / "tabulate_grid/{corpus}/{feature}-{system}.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/tabulate_grid.py"


rule train_system:
    """Fit one SVM, with the best grid point if there is a grid."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
        counts=rules.split_frames.output.counts,
        trials=every(layout.TRIAL),
    output:
        model=at(layout.MODEL),
        fit=at(layout.FIT),
    log:
        LOGS / "train_system/{corpus}/{feature}-{system}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: training_needs(wildcards, input).threads
    resources:
        mem_mb=lambda wildcards, input: training_needs(wildcards, input).mem_mb,
        runtime=lambda wildcards, input: training_needs(wildcards, input).runtime,
    params:
        scale=lambda w: STUDY.scale(w.feature),
        parameters=lambda w: STUDY.parameters(w.corpus, w.feature, w.system),
        engine=CONFIG.continuum.engine,
    script:
        "../scripts/train_system.py"


rule score_system:
    """Set the cut points on the calibration speakers, and score the test speakers' frames and everyone's tokens."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
        model=rules.train_system.output.model,
        tokens=at(layout.of_corpus(layout.TOKENS)),
    output:
        description=at(layout.MODEL_DESCRIPTION),
        scores=at(layout.SCORES),
        tokens=at(layout.TOKEN_SCORES),
    log:
        LOGS / "score_system/{corpus}/{feature}-{system}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: scoring_needs(input).threads
    resources:
        mem_mb=lambda wildcards, input: scoring_needs(input).mem_mb,
        runtime=lambda wildcards, input: scoring_needs(input).runtime,
    params:
        scale=lambda w: STUDY.scale(w.feature),
        synthetic=lambda w: is_demo(STUDY.corpora[w.corpus].source),
    script:
        "../scripts/score_system.py"


rule evaluate_systems:
    """Accuracies under each protocol, with intervals."""
    input:
        every(layout.TRAINING_COUNTS, layout.FIT, layout.MODEL_DESCRIPTION, layout.SCORES),
    output:
        accuracy=at(layout.ACCURACY),
        confusion=at(layout.CONFUSION),
        cuts=at(layout.CUTS),
        models=at(layout.MODELS),
        scores=at(layout.SCORE_SUMMARY),
        histograms=at(layout.SCORE_HISTOGRAMS),
        roc=at(layout.ROC_CURVES),
    log:
        LOGS / "evaluate_systems/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        scales=lambda w: STUDY.scales(w.corpus),
        seed=CONFIG.seed,
    script:
        "../scripts/evaluate_systems.py"
