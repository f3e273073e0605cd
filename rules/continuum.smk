rule compute_mfccs:
    """MFCC frames with their phones."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
    output:
        frames=CORPUS / "frames.npz",
        excluded=CORPUS / "excluded.tsv",
        ledger=CORPUS / "frames.json",
    log:
        LOGS / "compute_mfccs/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3),
        runtime=minutes(2),
    params:
        audio=lambda w: STUDY.audio_settings(w.corpus),
        code=code_digest("compute_mfccs"),
    script:
        "../scripts/compute_mfccs.py"


rule split_frames:
    """Split by speaker, and take the scaling from the training frames."""
    input:
        frames=rules.compute_mfccs.output.frames,
    output:
        split=CORPUS / "split.npz",
        speakers=CORPUS / "speakers.tsv",
        counts=CORPUS / "training_counts.json",
    log:
        LOGS / "split_frames/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(1),
    params:
        settings=lambda w: STUDY.corpora[w.corpus].part(SplitSettings),
        max_training=CONFIG.continuum.max_training_frames,
        seed=CONFIG.seed,
        code=code_digest("split_frames"),
    script:
        "../scripts/split_frames.py"


rule measure_geometry:
    """Distances between the class means."""
    input:
        frames=rules.compute_mfccs.output.frames,
        split=rules.split_frames.output.split,
    output:
        geometry=CORPUS / "geometry.tsv",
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
        code=code_digest("measure_geometry"),
    script:
        "../scripts/measure_geometry.py"


rule try_parameters:
    """One grid point's accuracy on the calibration speakers."""
    input:
        frames=rules.compute_mfccs.output.frames,
        split=rules.split_frames.output.split,
        counts=rules.split_frames.output.counts,
    output:
        trial=FEATURE / "grid/{system}/{point}.json",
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
        parameters=lambda w: STUDY.grid(w.feature, w.system)[w.point],
        engine=CONFIG.continuum.engine,
        code=code_digest("try_parameters"),
    script:
        "../scripts/try_parameters.py"


rule tabulate_grid:
    """A system's grid points side by side."""
    input:
        trials=grid_trials,
    output:
        grid=FEATURE / "{system}-grid.tsv",
    log:
        LOGS / "tabulate_grid/{corpus}/{feature}-{system}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_digest("tabulate_grid"),
    script:
        "../scripts/tabulate_grid.py"


rule train_system:
    """Fit one SVM, with the best grid point if there is a grid."""
    input:
        frames=rules.compute_mfccs.output.frames,
        split=rules.split_frames.output.split,
        counts=rules.split_frames.output.counts,
        trials=grid_trials,
    output:
        model=FEATURE / "{system}.model",
        fit=FEATURE / "work/{system}-fit.json",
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
        parameters=lambda w: STUDY.parameters(w.feature, w.system),
        engine=CONFIG.continuum.engine,
        code=code_digest("train_system"),
    script:
        "../scripts/train_system.py"


rule score_system:
    """Set the cut points on the calibration speakers, and score the test speakers."""
    input:
        frames=rules.compute_mfccs.output.frames,
        split=rules.split_frames.output.split,
        model=rules.train_system.output.model,
    output:
        description=FEATURE / "{system}.json",
        scores=FEATURE / "work/{system}-scores.npz",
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
        code=code_digest("score_system"),
    script:
        "../scripts/score_system.py"


rule evaluate_systems:
    """Accuracies under both protocols, with intervals."""
    input:
        counts=rules.split_frames.output.counts,
        fits=for_systems(rules.train_system.output.fit),
        descriptions=for_systems(rules.score_system.output.description),
        scores=for_systems(rules.score_system.output.scores),
    output:
        accuracy=CORPUS / "accuracy.tsv",
        confusion=CORPUS / "confusion.tsv",
        cuts=CORPUS / "cuts.tsv",
        models=CORPUS / "models.tsv",
        scores=CORPUS / "scores.tsv",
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
        systems=SYSTEMS,
        code=code_digest("evaluate_systems"),
    script:
        "../scripts/evaluate_systems.py"
