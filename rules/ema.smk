rule extract_frames:
    """Read, smooth and resample the tracks, and put them in the head's frame of reference."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.speaker]),
        utterances=at(layout.of_speaker(layout.UTTERANCES)),
        ledger=at(layout.of_speaker(layout.CORPUS_LEDGER)),
    output:
        frames=at(layout.FRAMES),
        ledger=at(layout.FRAMES_LEDGER),
    log:
        LOGS / "extract_frames/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.track_settings(w.speaker),
        smoothing=CONFIG.ema.model_dump(),
        reads=lambda w: STUDY.recordings_in_place(STUDY.speakers[w.speaker]),
    script:
        "../scripts/extract_frames.py"


rule check_quality:
    """Check the session as a whole, and find faulty sensors and failed alignments in single takes."""
    input:
        frames=rules.extract_frames.output.frames,
        ledger=rules.extract_frames.output.ledger,
        utterances=at(layout.of_speaker(layout.UTTERANCES)),
        tokens=at(layout.of_speaker(layout.TOKENS)),
        phones=at(layout.of_speaker(layout.PHONE_SET)),
    output:
        checks=at(layout.TRACK_CHECKS),
        verdicts=at(layout.TRACK_VERDICTS),
        centring=at(layout.CENTRING),
        findings=at(layout.QUALITY),
        excluded=at(layout.EXCLUDED_TRACKS),
        ledger=at(layout.QUALITY_LEDGER),
    log:
        LOGS / "check_quality/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(TrackCheckSettings),
    script:
        "../scripts/check_quality.py"


rule sample_midpoints:
    """Take one position for each phone token."""
    input:
        frames=rules.extract_frames.output.frames,
        tokens=at(layout.of_speaker(layout.TOKENS)),
        phones=at(layout.of_speaker(layout.PHONE_SET)),
        findings=rules.check_quality.output.findings,
        centring=rules.check_quality.output.centring,
        ledger=rules.check_quality.output.ledger,
    output:
        midpoints=at(layout.MIDPOINTS),
        dropped=at(layout.DROPPED_TOKENS),
        phones=at(layout.PHONES),
        outliers=at(layout.OUTLIERS),
        sensor_means=at(layout.SENSOR_MEANS),
        samples=at(layout.SAMPLES),
        signals=at(layout.SIGNALS),
        portrait=at(layout.PORTRAIT),
        sampling=at(layout.SAMPLING),
        ledger=at(layout.SPEAKER_LEDGER),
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
        grand=lambda w: STUDY.role_settings(w.speaker)["grand"],
    script:
        "../scripts/sample_midpoints.py"
