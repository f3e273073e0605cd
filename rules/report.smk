rule plot_speaker:
    """Midsagittal outlines, scatter and histograms, sensor drift, and the session checks."""
    input:
        portrait=rules.sample_midpoints.output.portrait,
        verdicts=rules.check_quality.output.verdicts,
        phones=rules.sample_midpoints.output.phones,
        sensor_means=rules.sample_midpoints.output.sensor_means,
    output:
        figures=report(
            directory(at(layout.SPEAKER_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Recordings",
        ),
    log:
        LOGS / "plot_speaker/{speaker}.log",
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


rule plot_searches:
    """Correlations, and convergence over the thresholds."""
    input:
        stages=rules.search_greedily.output.stages,
        correlations=rules.estimate_statistics.output.correlations,
        convergence=rules.sweep_thresholds.output.convergence,
    output:
        figures=report(
            directory(at(layout.SEARCH_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="{dimension}D",
        ),
    log:
        LOGS / "plot_searches/{speaker}/{dimension}d.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        look=FIGURES,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        thresholds=CONFIG.roles.thresholds,
    script:
        "../scripts/plot_searches.py"


rule plot_roles:
    """At one threshold: the role chart, the IPA comparison, a model converging, time and sensitivity."""
    input:
        stages=rules.search_greedily.output.stages,
        phones=rules.sample_midpoints.output.phones,
        roles=at(layout.ROLES, method="dfs"),
        stability=rules.resample_stability.output.stability,
        chance=rules.resample_stability.output.chance,
        ipa=rules.sweep_thresholds.output.ipa,
        shifts=rules.estimate_statistics.output.shifts,
        points=rules.find_roles_in_time.output.points,
        activations=rules.find_roles_in_time.output.activations,
        durations=rules.trace_time_course.output.durations,
        sensitivity=rules.assess_sensitivity.output.sensitivity,
    output:
        figures=report(
            directory(at(layout.ROLE_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="{dimension}D, threshold {threshold}",
        ),
    log:
        LOGS / "plot_roles/{speaker}/{dimension}d-{threshold}.log",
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
        is_first_dimension=lambda w: int(w.dimension) == CONFIG.roles.dimensions[0],
        has_shipped_phones=lambda w: STUDY.speakers[w.speaker].phones in shipped("phones"),
    script:
        "../scripts/plot_roles.py"


rule plot_coarticulation:
    """The chart of resistance."""
    input:
        coarticulation=rules.measure_coarticulation.output.coarticulation,
        phones=rules.sample_midpoints.output.phones,
    output:
        figures=report(
            directory(at(layout.COARTICULATION_FIGURES)),
            patterns=FIGURE_FILES,
            category="{speaker}",
            subcategory="Coarticulation",
        ),
    log:
        LOGS / "plot_coarticulation/{speaker}.log",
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


rule plot_comparison:
    """A comparison's differences, for the group and for each speaker, and its roles."""
    input:
        every(layout.DIFFERENCES, layout.EFFECTS, layout.LEVEL_ROLES, layout.PHONES),
    output:
        figures=report(
            directory(at(layout.COMPARISON_FIGURES)),
            patterns=FIGURE_FILES,
            category="Comparisons",
            subcategory="{comparison}",
        ),
    log:
        LOGS / "plot_comparison/{comparison}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
        by=lambda w: STUDY.comparisons[w.comparison].by,
        dimension=CONFIG.roles.dimensions[0],
        threshold=CONFIG.roles.headline_threshold(CONFIG.roles.dimensions[0]),
        look=FIGURES,
        synthetic=any(is_demo(speaker.source) for speaker in CONFIG.speakers),
    script:
        "../scripts/plot_comparison.py"


rule plot_agreement:
    """Where the speakers agree."""
    input:
        every(layout.CRITICAL_COUNTS, layout.MEAN_AGREEMENT, layout.PHONES),
    output:
        figures=report(
            directory(at(layout.AGREEMENT_FIGURES)),
            patterns=FIGURE_FILES,
            category="All speakers",
            subcategory="Agreement",
        ),
    log:
        LOGS / "plot_agreement/all.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
        look=FIGURES,
        synthetic=any(is_demo(speaker.source) for speaker in CONFIG.speakers),
    script:
        "../scripts/plot_agreement.py"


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
        vowels=rules.tabulate_scores.output.means,
    output:
        figures=report(
            directory(at(layout.CONTINUUM_FIGURES)),
            patterns=FIGURE_FILES,
            category="{corpus}",
            subcategory="Continuums",
        ),
    log:
        LOGS / "plot_continuum/{corpus}.log",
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


rule plot_tongue:
    """The scores and formants against the sensors."""
    input:
        check=rules.check_tongue.output.check,
    output:
        figures=report(
            directory(at(layout.TONGUE_FIGURES)),
            patterns=FIGURE_FILES,
            category="{scored}",
            subcategory="Audio against the tongue",
        ),
    log:
        LOGS / "plot_tongue/{scored}.log",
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


rule compare_publications:
    """Published values beside ours, for the papers' own speakers and corpus."""
    input:
        every(layout.PHONES, layout.STATISTICS, layout.CORRELATIONS, layout.SHIFTS),
        every(layout.LEVELS, layout.IPA, layout.MATCHED_THRESHOLD, layout.ACCURACY, layout.MODELS),
    output:
        published=at(layout.PUBLISHED),
    log:
        LOGS / "compare_publications/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers={name: STUDY.published_subject(entry) for name, entry in STUDY.speakers.items()},
        corpora={name: STUDY.published_subject(entry) for name, entry in STUDY.corpora.items()},
        dimensions=CONFIG.roles.dimensions,
        reads=constant([str(path) for path in shipped("published").values()]),
    script:
        "../scripts/compare_publications.py"


rule write_report:
    """One self-contained page, and in a large study one more for each speaker."""
    input:
        [path for path in STUDY.public_results() if path not in map(str, [at(layout.REPORT), at(layout.SPEAKER_PAGES)])],
        every(
            layout.SPEAKER_LEDGER, layout.SAMPLING, layout.MEAN_AGREEMENT, layout.AUDIO_LEDGER, layout.TRAINING_COUNTS
        ),
        every(layout.METADATA_NOTES, layout.COMPARISON_NOTES, layout.FRONT_END, layout.LADDER, layout.CRITICAL_COUNTS),
        [STUDY.source_folder(entry) for entry in STUDY.sources.values()],
    output:
        page=report(at(layout.REPORT), category=report_category),
        speaker_pages=directory(at(layout.SPEAKER_PAGES)),
        warnings=at(layout.WARNINGS),
    log:
        LOGS / "write_report/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=constant(STUDY.config_without_secrets()),
        features=constant(STUDY.features),
        inputs=constant(STUDY.inputs()),
        version=__version__,
        reads=constant([*map(str, REPORT_FILES), *(each["file"] for each in STUDY.inputs() if "file" in each)]),
    script:
        "../scripts/write_report.py"
