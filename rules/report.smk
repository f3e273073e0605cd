rule plot_speaker:
    """Midsagittal outlines, scatter and histograms, and sensor drift."""
    input:
        samples=rules.sample_midpoints.output.samples,
        phones=rules.sample_midpoints.output.phones,
        sensor_means=rules.sample_midpoints.output.sensor_means,
    output:
        figures=report(
            directory(FIGURES / "ema/{speaker}"),
            patterns=["{name}.png"],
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
        grand=lambda w: STUDY.method(w.speaker)["grand"],
        examples=lambda w: STUDY.speakers[w.speaker].example_phones,
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        code=code_digest("plot_speaker"),
    script:
        "../scripts/plot_speaker.py"


rule plot_searches:
    """Correlations, and convergence over the thresholds."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        correlations=rules.estimate_statistics.output.correlations,
        convergence=rules.sweep_thresholds.output.convergence,
    output:
        figures=report(
            directory(FIGURES / "roles/{speaker}/{dimension}d/searches"),
            patterns=["{name}.png"],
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
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        code=code_digest("plot_searches"),
    script:
        "../scripts/plot_searches.py"


rule plot_roles:
    """At one threshold: the role chart, the IPA comparison and a model converging."""
    input:
        statistics=rules.estimate_statistics.output.statistics,
        phones=rules.sample_midpoints.output.phones,
        roles=ROLES / "dfs-{threshold}.tsv",
        stability=rules.resample_stability.output.stability,
        ipa=rules.sweep_thresholds.output.ipa,
    output:
        figures=report(
            directory(FIGURES / "roles/{speaker}/{dimension}d/{threshold}"),
            patterns=["{name}.png"],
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
        synthetic=lambda w: is_demo(STUDY.speakers[w.speaker].source),
        code=code_digest("plot_roles"),
    script:
        "../scripts/plot_roles.py"


rule plot_agreement:
    """Where the speakers agree."""
    input:
        roles=rules.compare_speakers.input.roles,
        phones=[RESULTS / "ema" / speaker / "phones.tsv" for speaker in STUDY.speakers],
    output:
        figures=report(
            directory(FIGURES / "agreement"),
            patterns=["{name}.png"],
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
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
        synthetic=any(is_demo(speaker.source) for speaker in CONFIG.speakers),
        code=code_digest("plot_agreement"),
    script:
        "../scripts/plot_agreement.py"


rule plot_continuum:
    """The 2007 paper's figures and tables, accuracies and confusions."""
    input:
        geometry=rules.measure_geometry.output.geometry,
        accuracy=rules.evaluate_systems.output.accuracy,
        confusion=rules.evaluate_systems.output.confusion,
        models=rules.evaluate_systems.output.models,
        scores=for_systems(rules.score_system.output.scores, ["regr", "extr"]),
    output:
        figures=report(
            directory(FIGURES / "continuum/{corpus}"),
            patterns=["{name}.png"],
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
        scales=lambda w: STUDY.scales(w.corpus),
        synthetic=lambda w: is_demo(STUDY.corpora[w.corpus].source),
        code=code_digest("plot_continuum"),
    script:
        "../scripts/plot_continuum.py"


rule compare_publications:
    """Published values beside ours, for the papers' own speakers and corpus."""
    input:
        tables=sorted(
            {
                *for_speakers(
                    *rules.estimate_statistics.output,
                    *rules.sweep_thresholds.output,
                    rules.sample_midpoints.output.phones,
                ),
                *for_corpora(*rules.evaluate_systems.output),
            }
        ),
    output:
        published=RESULTS / "summary/published.tsv",
    log:
        LOGS / "compare_publications/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers={name: STUDY.published_subject(entry) for name, entry in STUDY.speakers.items()},
        corpora={name: STUDY.published_subject(entry) for name, entry in STUDY.corpora.items()},
        dimensions=CONFIG.roles.dimensions,
        published=STUDY.published_digests(),
        code=code_digest("compare_publications"),
    script:
        "../scripts/compare_publications.py"


rule write_report:
    """One self-contained page."""
    input:
        tables=result_tables(),
        figures=figure_folders(),
        sources=[STUDY.source_folder(entry) for entry in STUDY.sources.values()],
    output:
        page=report(RESULTS / "report.html", category="Report"),
    log:
        LOGS / "write_report/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=constant(CONFIG.model_dump(mode="json")),
        template=file_digest(PACKAGE_DIR / "report/report.html.jinja"),
        code=code_digest("write_report"),
    script:
        "../scripts/write_report.py"
