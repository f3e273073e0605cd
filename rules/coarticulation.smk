from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_speaker
from artiscope.sources.addresses import is_demo
from artiscope.studies.coarticulation import analysis as coarticulation


rule measure_coarticulation:
    """How far each phone gives way to its neighbours."""
    input:
        tokens=rules.tabulate_tokens.output.tokens,
        segments=at(of_speaker(corpus.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
    output:
        coarticulation=at(coarticulation.COARTICULATION),
        by_vowels=at(coarticulation.VOWEL_COARTICULATION),
    log:
        log_of("measure_coarticulation/{speaker}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        method=role_method,
        seed=CONFIG.seed,
    script:
        "../scripts/measure_coarticulation.py"


rule plot_coarticulation:
    """The chart of resistance."""
    input:
        coarticulation=rules.measure_coarticulation.output.coarticulation,
        by_vowels=rules.measure_coarticulation.output.by_vowels,
        phones=rules.sample_midpoints.output.phones,
    output:
        figures=report(
            directory(at(coarticulation.COARTICULATION_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Coarticulation",
        ),
    log:
        log_of("plot_coarticulation/{speaker}.log"),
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
        "../scripts/plot_coarticulation.py"
