rule tabulate_tokens:
    """One speaker's tokens with their context and the user's own columns."""
    input:
        segments=at(layout.of_speaker(layout.TOKENS)),
        utterances=at(layout.of_speaker(layout.UTTERANCES)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        sampling=rules.sample_midpoints.output.sampling,
    output:
        tokens=at(layout.SPEAKER_TOKENS),
        without_metadata=at(layout.WITHOUT_METADATA),
        notes=at(layout.METADATA_NOTES),
        trajectories=at(layout.TRAJECTORIES),
    log:
        LOGS / "tabulate_tokens/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(AttributeSettings),
        reads=lambda w: STUDY.metadata_files(w.speaker),
    script:
        "../scripts/tabulate_tokens.py"


rule gather_tokens:
    """One table of tokens for all speakers."""
    input:
        every(layout.SPEAKER_TOKENS, layout.SAMPLING),
    output:
        tokens=at(layout.ALL_TOKENS),
    log:
        LOGS / "gather_tokens/all.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(20),
        runtime=minutes(2),
    params:
        speakers=list(STUDY.speakers),
    script:
        "../scripts/gather_tokens.py"


rule measure_coarticulation:
    """How far each phone gives way to its neighbours."""
    input:
        tokens=rules.tabulate_tokens.output.tokens,
        segments=at(layout.of_speaker(layout.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
    output:
        coarticulation=at(layout.COARTICULATION),
    log:
        LOGS / "measure_coarticulation/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    params:
        method=lambda w: STUDY.role_settings(w.speaker),
        seed=CONFIG.seed,
    script:
        "../scripts/measure_coarticulation.py"


rule trace_time_course:
    """Each articulator's divergence before, during and after each phone."""
    input:
        segments=at(layout.of_speaker(layout.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
    output:
        course=at(layout.TIME_COURSE),
        durations=at(layout.DURATIONS),
    log:
        LOGS / "trace_time_course/{speaker}/{dimension}d.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/trace_time_course.py"


rule find_roles_in_time:
    """Roles at five points of the phone, and the stretches in which each articulator is active."""
    input:
        segments=at(layout.of_speaker(layout.TOKENS)),
        signals=rules.sample_midpoints.output.signals,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
        course=rules.trace_time_course.output.course,
    output:
        points=at(layout.POINTS),
        activations=at(layout.ACTIVATIONS),
    log:
        LOGS / "find_roles_in_time/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(6),
        runtime=minutes(2),
    script:
        "../scripts/find_roles_in_time.py"


rule vary_sampling:
    """The tokens' positions under other sampling points, filtering and drift correction."""
    input:
        frames=rules.extract_frames.output.frames,
        findings=rules.check_quality.output.findings,
        centring=rules.check_quality.output.centring,
        segments=at(layout.of_speaker(layout.TOKENS)),
        samples=rules.sample_midpoints.output.samples,
    output:
        others=directory(at(layout.OTHER_SAMPLES)),
    log:
        LOGS / "vary_sampling/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(8),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.speakers[w.speaker].part(SamplingSettings),
        smoothing=CONFIG.ema.model_dump(),
    script:
        "../scripts/vary_sampling.py"


rule assess_sensitivity:
    """Roles under other settings, from half the session, and from fewer tokens."""
    input:
        others=rules.vary_sampling.output.others,
        samples=rules.sample_midpoints.output.samples,
        statistics=rules.estimate_statistics.output.statistics,
    output:
        sensitivity=at(layout.SENSITIVITY),
        tokens_needed=at(layout.TOKENS_NEEDED),
        split_half=at(layout.SPLIT_HALF),
    log:
        LOGS / "assess_sensitivity/{speaker}/{dimension}d-{threshold}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(8),
        runtime=minutes(2),
    params:
        method=lambda w: STUDY.role_settings(w.speaker),
        seed=CONFIG.seed,
    script:
        "../scripts/assess_sensitivity.py"


rule compare_levels:
    """One comparison: the roles in each level, and tests of their differences."""
    input:
        every(layout.SPEAKER_TOKENS, layout.SAMPLES, layout.SAMPLING, layout.STATISTICS, layout.SPLIT_HALF),
    output:
        roles=at(layout.LEVEL_ROLES),
        agreement=at(layout.LEVEL_AGREEMENT),
        differences=at(layout.DIFFERENCES),
        effects=at(layout.EFFECTS),
        counts=at(layout.LEVEL_COUNTS),
        notes=at(layout.COMPARISON_NOTES),
    log:
        LOGS / "compare_levels/{comparison}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(20),
        runtime=minutes(10),
    params:
        comparison=lambda w: STUDY.comparisons[w.comparison].model_dump(),
        methods=constant([(name, STUDY.role_settings(name)) for name in STUDY.speakers]),
        dimensions=CONFIG.roles.dimensions,
        thresholds=CONFIG.roles.thresholds,
        seed=CONFIG.seed,
    script:
        "../scripts/compare_levels.py"
