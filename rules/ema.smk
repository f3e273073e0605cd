rule extract_frames:
    """Read, smooth and resample the tracks, and put them in the head's frame of reference."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.speaker]),
        recordings=rules.correct_labels.output.recordings,
        tokens=rules.correct_labels.output.tokens,
        ledger=rules.correct_labels.output.ledger,
    output:
        frames=EMA / "work/frames.npz",
        ledger=EMA / "work/frames.json",
    log:
        LOGS / "extract_frames/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(TrackSettings),
        smoothing=CONFIG.ema.model_dump(),
        code=code_digest("extract_frames"),
    script:
        "../scripts/extract_frames.py"


rule check_quality:
    """Find faulty sensors and failed alignments."""
    input:
        frames=rules.extract_frames.output.frames,
        ledger=rules.extract_frames.output.ledger,
        recordings=rules.correct_labels.output.recordings,
        tokens=rules.correct_labels.output.tokens,
    output:
        findings=EMA / "quality.tsv",
        excluded=EMA / "excluded.tsv",
        ledger=EMA / "work/quality.json",
    log:
        LOGS / "check_quality/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        code=code_digest("check_quality"),
    script:
        "../scripts/check_quality.py"


rule sample_midpoints:
    """Take one position for each phone token."""
    input:
        frames=rules.extract_frames.output.frames,
        tokens=rules.correct_labels.output.tokens,
        phones=rules.correct_labels.output.phones,
        findings=rules.check_quality.output.findings,
        ledger=rules.check_quality.output.ledger,
    output:
        midpoints=EMA / "midpoints.tsv",
        dropped=EMA / "dropped_tokens.tsv",
        phones=EMA / "phones.tsv",
        outliers=EMA / "outliers.tsv",
        sensor_means=EMA / "sensor_means.tsv",
        samples=EMA / "work/samples.npz",
    log:
        LOGS / "sample_midpoints/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(1),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(SamplingSettings),
        grand=lambda w: STUDY.method(w.speaker)["grand"],
        code=code_digest("sample_midpoints"),
    script:
        "../scripts/sample_midpoints.py"
