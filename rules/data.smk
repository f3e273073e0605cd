rule fetch_source:
    """Download, check and unpack a source. Local, because compute nodes often have no network."""
    output:
        folder=directory(RESULTS / "sources/fetched/{source}"),
    log:
        LOGS / "fetch_source/{source}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: STUDY.sources[f"fetched/{w.source}"].source,
        sha256=lambda w: STUDY.sources[f"fetched/{w.source}"].sha256,
        fingerprint=lambda w: STUDY.fingerprint(STUDY.sources[f"fetched/{w.source}"].source),
        downloads=lambda w: CONFIG.downloads_dir,
        code=code_digest("fetch_source"),
    script:
        "../scripts/fetch_source.py"


rule generate_demo:
    """Write a synthetic corpus in real file formats."""
    output:
        folder=directory(RESULTS / "sources/generated/{source}"),
    log:
        LOGS / "generate_demo/{source}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: STUDY.sources[f"generated/{w.source}"].source,
        seed=CONFIG.seed,
        code=code_digest("generate_demo"),
    script:
        "../scripts/generate_demo.py"


rule correct_labels:
    """Pair a speaker's tracks with their labels, and apply the corrections."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.speakers[w.speaker]),
    output:
        recordings=EMA / "work/recordings.tsv",
        tokens=EMA / "work/tokens.tsv",
        phones=EMA / "work/phones.tsv",
        ledger=EMA / "work/labels.json",
    log:
        LOGS / "correct_labels/{speaker}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(0.2),
        runtime=minutes(1),
    params:
        labels=lambda w: STUDY.label_settings(w.speaker),
        code=code_digest("correct_labels"),
    script:
        "../scripts/correct_labels.py"
