from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.corpus.plan import files_named, recordings_in_place
from artiscope.ema import analysis as ema
from artiscope.ema.analysis import grand_of, track_settings
from artiscope.ema.settings import SamplingSettings, TrackCheckSettings
from artiscope.sources.addresses import is_demo


rule extract_frames:
    """Read, smooth and resample the tracks, and put them in the head's frame of reference."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.speaker]),
        utterances=at(of_speaker(corpus.UTTERANCES)),
        ledger=at(of_speaker(corpus.CORPUS_LEDGER)),
    output:
        frames=at(ema.FRAMES),
        ledger=at(ema.FRAMES_LEDGER),
    log:
        log_of("extract_frames/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=lambda w: track_settings(STUDY.speakers[w.speaker]),
        smoothing=CONFIG.ema.model_dump(),
        recordings=lambda w: recordings_in_place(STUDY.speakers[w.speaker]),
    script:
        "../scripts/extract_frames.py"


rule check_quality:
    """Model where the sensors sat, check the session as a whole, and find faulty sensors and failed alignments in single takes."""
    input:
        frames=rules.extract_frames.output.frames,
        ledger=rules.extract_frames.output.ledger,
        utterances=at(of_speaker(corpus.UTTERANCES)),
        tokens=at(of_speaker(corpus.TOKENS)),
        phones=at(of_speaker(corpus.PHONE_SET)),
    output:
        checks=at(ema.TRACK_CHECKS),
        verdicts=at(ema.TRACK_VERDICTS),
        placement=at(ema.PLACEMENT),
        findings=at(ema.QUALITY),
        excluded=at(ema.EXCLUDED_TRACKS),
        ledger=at(ema.QUALITY_LEDGER),
    log:
        log_of("check_quality/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(TrackCheckSettings),
        reads=lambda w: files_named(STUDY.speakers[w.speaker], "metadata"),
    script:
        "../scripts/check_quality.py"


rule sample_midpoints:
    """Take one position for each phone token."""
    input:
        frames=rules.extract_frames.output.frames,
        tokens=at(of_speaker(corpus.TOKENS)),
        phones=at(of_speaker(corpus.PHONE_SET)),
        findings=rules.check_quality.output.findings,
        placement=rules.check_quality.output.placement,
        ledger=rules.check_quality.output.ledger,
    output:
        midpoints=at(ema.MIDPOINTS),
        dropped=at(ema.DROPPED_TOKENS),
        phones=at(ema.PHONES),
        outliers=at(ema.OUTLIERS),
        sensor_means=at(ema.SENSOR_MEANS),
        samples=at(ema.SAMPLES),
        all_samples=at(ema.ALL_SAMPLES),
        signals=at(ema.SIGNALS),
        recorded=at(ema.RECORDED_SIGNALS),
        contour_signals=at(ema.CONTOUR_SIGNALS),
        contours=at(ema.CONTOURS),
        portrait=at(ema.PORTRAIT),
        sampling=at(ema.SAMPLING),
        ledger=at(ema.SPEAKER_LEDGER),
    log:
        log_of("sample_midpoints/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(1),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(SamplingSettings),
        grand=lambda w: grand_of(CONFIG, STUDY.speakers[w.speaker]),
    script:
        "../scripts/sample_midpoints.py"


rule plot_speaker:
    """Midsagittal outlines, scatter and histograms, sensor drift, and the session checks."""
    input:
        portrait=rules.sample_midpoints.output.portrait,
        contours=rules.sample_midpoints.output.contours,
        verdicts=rules.check_quality.output.verdicts,
        phones=rules.sample_midpoints.output.phones,
        sensor_means=rules.sample_midpoints.output.sensor_means,
    output:
        figures=report(
            directory(at(ema.SPEAKER_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Recordings",
        ),
    log:
        log_of("plot_speaker/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        examples=lambda w: STUDY.speakers[w.speaker].example_phones,
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
    script:
        "../scripts/plot_speaker.py"
