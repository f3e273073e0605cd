rule fetch_source:
    """Download, check and unpack a source. Local, because compute nodes often have no network."""
    output:
        folder=directory(at(layout.FETCHED_SOURCE)),
    log:
        LOGS / "fetch_source/{source}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: without_secrets(fetched(w)),
        url_variable=lambda w: url_variable(w.source) if is_url(fetched(w)) else None,
        sha256=lambda w: STUDY.sources[w.source].sha256,
        downloads=lambda w: CONFIG.downloads_dir if is_url(fetched(w)) else "",
        reads=lambda w: [fetched(w)] if is_local(fetched(w)) else [],
    script:
        "../scripts/fetch_source.py"


rule generate_demo:
    """Write a synthetic corpus in real file formats."""
    output:
        folder=directory(at(layout.GENERATED_SOURCE)),
    log:
        LOGS / "generate_demo/{source}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: STUDY.sources[w.source].source,
        seed=CONFIG.seed,
    script:
        "../scripts/generate_demo.py"


rule align_transcripts:
    """Phone labels for the recordings that have a transcript and no timed labels."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.aligned[w.aligned]),
    output:
        labels=directory(at(layout.ALIGNED)),
        alignments=at(layout.ALIGNMENTS),
    log:
        LOGS / "align_transcripts/{aligned}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=minutes(60),
    params:
        settings=lambda w: STUDY.alignment_settings(w.aligned),
        reads=lambda w: STUDY.alignment_files(w.aligned),
    script:
        "../scripts/align_transcripts.py"


rule index_corpus:
    """Pair tracks or audio with their labels, which are then spelt, corrected and checked."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.entry(w.section, w.name)),
        aligned=lambda w: STUDY.alignment_of(w.section, w.name),
    output:
        utterances=at(layout.UTTERANCES),
        tokens=at(layout.TOKENS),
        phones=at(layout.PHONE_SET),
        ledger=at(layout.CORPUS_LEDGER),
    log:
        LOGS / "index_corpus/{name}/{section}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3),
        runtime=minutes(2),
    params:
        settings=lambda w: STUDY.corpus_settings(w.section, w.name),
        bite_recording=lambda w: STUDY.bite_recording(w.section, w.name),
        reads=lambda w: STUDY.corpus_files(w.section, w.name),
    script:
        "../scripts/index_corpus.py"
