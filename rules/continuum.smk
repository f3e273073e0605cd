from artiscope.continuum import analysis as continuum
from artiscope.continuum.plan import fit_parameters, grid_points, scoring_needs, training_needs, training_scale
from artiscope.continuum.settings import Scale, SplitSettings
from artiscope.continuum.systems import SYSTEMS
from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_corpus
from artiscope.corpus.plan import files_named
from artiscope.corpus.settings import SpellingSettings
from artiscope.sources.addresses import is_demo


wildcard_constraints:
    feature="[^/]+",
    point="[^/]+",
    system="|".join(SYSTEMS),


scales_of = lambda w: {
    name: CONFIG.continuum.features[name].part(Scale) for name in STUDY.values("feature", corpus=w.corpus)
}
needs_of_fit = lambda w, input: training_needs(
    input.counts, w.feature, w.system, CONFIG.continuum, RUN.memory_mb_per_core, RUN.internals.cores
)
needs_of_scoring = lambda input: scoring_needs(input.binaries, input.vectors, CONFIG.continuum)


rule split_frames:
    """Give each frame its phone's feature values, split by speaker, and take the scaling from the training frames."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        findings=rules.check_audio.output.findings,
        ledger=rules.check_audio.output.ledger,
        utterances=at(of_corpus(corpus.UTTERANCES)),
        tokens=at(of_corpus(corpus.TOKENS)),
    output:
        labels=at(continuum.FRAME_LABELS),
        ledger=at(continuum.AUDIO_LEDGER),
        split=at(continuum.SPLIT),
        speakers=at(continuum.SPEAKER_SETS),
        tokens=at(continuum.USED_TOKENS),
        counts=at(continuum.TRAINING_COUNTS),
    log:
        log_of("split_frames/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(1),
    params:
        feature_table=lambda w: STUDY.corpora[w.corpus].feature_table,
        reads=lambda w: files_named(STUDY.corpora[w.corpus], "feature_table"),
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
        geometry=at(continuum.GEOMETRY),
    log:
        log_of("measure_geometry/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(5),
        runtime=minutes(1),
    params:
        scales=scales_of,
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
        trial=at(continuum.TRIAL),
    log:
        log_of("try_parameters/{corpus}/{feature}-{system}-{point}.log"),
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: needs_of_fit(wildcards, input).threads
    resources:
        mem_mb=lambda wildcards, input: needs_of_fit(wildcards, input).mem_mb,
        least_mem_mb=lambda wildcards, input: needs_of_fit(wildcards, input).least_mem_mb,
        runtime=lambda wildcards, input: needs_of_fit(wildcards, input).runtime,
    params:
        scale=lambda w: training_scale(CONFIG, w.feature),
        parameters=lambda w: grid_points(CONFIG, w.corpus, w.feature, w.system)[w.point],
        engine=CONFIG.continuum.engine,
        costly=continuum.GRID_POINT,
    script:
        "../scripts/try_parameters.py"


rule tabulate_grid:
    """A system's grid points side by side."""
    input:
        trials=every(continuum.TRIAL),
    output:
        grid=at(continuum.GRID),
    log:
        log_of("tabulate_grid/{corpus}/{feature}-{system}.log"),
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
        trials=every(continuum.TRIAL),
    output:
        model=at(continuum.MODEL),
        binary=at(continuum.MODEL_COPY),
        fit=at(continuum.FIT),
    log:
        log_of("train_system/{corpus}/{feature}-{system}.log"),
    # Fits take whole machines. Smaller jobs that started first would leave cores idle while the fits wait.
    priority: 1
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: needs_of_fit(wildcards, input).threads
    resources:
        mem_mb=lambda wildcards, input: needs_of_fit(wildcards, input).mem_mb,
        least_mem_mb=lambda wildcards, input: needs_of_fit(wildcards, input).least_mem_mb,
        runtime=lambda wildcards, input: needs_of_fit(wildcards, input).runtime,
    params:
        scale=lambda w: training_scale(CONFIG, w.feature),
        parameters=lambda w: fit_parameters(CONFIG, w.corpus, w.feature, w.system),
        engine=CONFIG.continuum.engine,
        costly=continuum.TRAINING,
    script:
        "../scripts/train_system.py"


rule apply_models:
    """All of a corpus's models answer, in one pass, for the calibration and test frames and for everyone's tokens."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
        tokens=rules.split_frames.output.tokens,
        models=every(continuum.MODEL),
        binaries=every(continuum.MODEL_COPY),
    output:
        answers=directory(at(continuum.ANSWERS)),
    log:
        log_of("apply_models/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: needs_of_scoring(input).threads
    resources:
        mem_mb=lambda wildcards, input: needs_of_scoring(input).mem_mb,
        runtime=lambda wildcards, input: needs_of_scoring(input).runtime,
    params:
        scales=lambda w: {name: training_scale(CONFIG, name) for name in scales_of(w)},
        costly=continuum.ANSWERING,
    script:
        "../scripts/apply_models.py"


rule score_system:
    """Set one system's cut points on the calibration speakers, and class the test frames and the tokens by them."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        labels=rules.split_frames.output.labels,
        split=rules.split_frames.output.split,
        answers=rules.apply_models.output.answers,
        tokens=rules.split_frames.output.tokens,
    output:
        description=at(continuum.MODEL_DESCRIPTION),
        scores=at(continuum.SCORES),
        tokens=at(continuum.TOKEN_SCORES),
    log:
        log_of("score_system/{corpus}/{feature}-{system}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2),
        runtime=minutes(1),
    params:
        scale=lambda w: training_scale(CONFIG, w.feature),
        synthetic=lambda w: is_demo(STUDY.corpora[w.corpus].source),
        # It is quick, but a model that is set aside is of no use without its description.
        costly=continuum.SCORING_OF_A_CORPUS,
    script:
        "../scripts/score_system.py"


rule evaluate_systems:
    """Accuracies under each protocol, with intervals."""
    input:
        every(continuum.TRAINING_COUNTS, continuum.FIT, continuum.MODEL_DESCRIPTION, continuum.SCORES),
    output:
        accuracy=at(continuum.ACCURACY),
        confusion=at(continuum.CONFUSION),
        cuts=at(continuum.CUTS),
        models=at(continuum.MODELS),
        scores=at(continuum.SCORE_SUMMARY),
        histograms=at(continuum.SCORE_HISTOGRAMS),
        roc=at(continuum.ROC_CURVES),
    log:
        log_of("evaluate_systems/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        scales=scales_of,
        seed=CONFIG.seed,
    script:
        "../scripts/evaluate_systems.py"


rule plot_continuum:
    """The 2007 paper's figures and tables, accuracies and confusions."""
    input:
        verdicts=rules.check_audio.output.verdicts,
        geometry=rules.measure_geometry.output.geometry,
        accuracy=rules.evaluate_systems.output.accuracy,
        confusion=rules.evaluate_systems.output.confusion,
        models=rules.evaluate_systems.output.models,
        histograms=rules.evaluate_systems.output.histograms,
        roc=rules.evaluate_systems.output.roc,
    output:
        figures=report(
            directory(at(continuum.CONTINUUM_FIGURES)),
            patterns=FIGURE_FILES,
            category="{corpus}",
            subcategory="Continuums",
        ),
    log:
        log_of("plot_continuum/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.corpora[w.corpus].source),
    script:
        "../scripts/plot_continuum.py"
