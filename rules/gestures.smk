from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.gestures import analysis as gestures
from artiscope.gestures.analysis import landmark_files
from artiscope.gestures.settings import GestureSettings
from artiscope.sources.addresses import is_demo


rule measure_gestures:
    """Each consonant's landmarks and measures, the lags between gestures, and the timing of onsets."""
    input:
        segments=at(of_speaker(corpus.TOKENS)),
        phones=at(of_speaker(corpus.PHONE_SET)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        all_samples=rules.sample_midpoints.output.all_samples,
        sampling=rules.sample_midpoints.output.sampling,
    output:
        signals=at(gestures.GESTURE_SIGNALS),
        gestures=at(gestures.GESTURES),
        lags=at(gestures.LAGS),
        onsets=at(gestures.ONSETS),
        stability=at(gestures.STABILITY),
        medians=at(gestures.GESTURE_MEDIANS),
        constrictions=at(gestures.CONSTRICTIONS),
        examples=at(gestures.EXAMPLE_TRACES),
    log:
        log_of("measure_gestures/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=constant(CONFIG.gestures.part(GestureSettings)),
        method=role_method,
        jaw=lambda w: STUDY.speakers[w.speaker].model_dump()["jaw"],
        landmarks=lambda w: STUDY.speakers[w.speaker].landmarks,
        reads=lambda w: landmark_files(STUDY.speakers[w.speaker]),
        seed=CONFIG.seed,
    script:
        "../scripts/measure_gestures.py"


rule plot_gestures:
    """The gestural score, some tokens with their landmarks, and the timing of onsets."""
    input:
        gestures=rules.measure_gestures.output.gestures,
        medians=rules.measure_gestures.output.medians,
        onsets=rules.measure_gestures.output.onsets,
        stability=rules.measure_gestures.output.stability,
        examples=rules.measure_gestures.output.examples,
        phones=rules.sample_midpoints.output.phones,
    output:
        figures=report(
            directory(at(gestures.GESTURE_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Gestures",
        ),
    log:
        log_of("plot_gestures/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
    script:
        "../scripts/plot_gestures.py"


rule write_praat_files:
    """For each recording, its landmarks as a TextGrid and its signals as a sound file."""
    input:
        segments=at(of_speaker(corpus.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        gestures=rules.measure_gestures.output.gestures,
        constrictions=rules.measure_gestures.output.constrictions,
    output:
        folder=directory(at(gestures.PRAAT_FILES)),
    log:
        log_of("write_praat_files/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/write_praat_files.py"


rule write_tracks:
    """Every frame of the channels, cleaned but without drift correction."""
    input:
        signals=rules.sample_midpoints.output.recorded,
    output:
        tracks=at(gestures.TRACKS),
    log:
        log_of("write_tracks/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/write_tracks.py"
