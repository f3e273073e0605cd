from artiscope.corpus.plan import recordings_in_place
from artiscope.sources.addresses import is_folder, is_local, is_url, without_secrets
from artiscope.sources.listing import Reading
from artiscope.sources.plan import FETCHED_SOURCE, GENERATED_SOURCE, url_variable

source_of = lambda w: STUDY.sources.by_key[w.source].source


rule fetch_source:
    """Download, check and unpack a source. Local, because compute nodes often have no network."""
    output:
        folder=directory(at(FETCHED_SOURCE)),
    log:
        log_of("fetch_source/{source}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=lambda w: without_secrets(source_of(w)) if is_url(source_of(w)) else None,
        url_variable=lambda w: url_variable(w.source) if is_url(source_of(w)) else None,
        downloads=lambda w: CONFIG.downloads_dir if is_url(source_of(w)) else "",
        sha256=lambda w: STUDY.sources.by_key[w.source].sha256,
        recordings=lambda w: recordings_in_place(STUDY.sources.by_key[w.source]),
        reads=lambda w: [Reading(source_of(w))] if is_local(source_of(w)) and not is_folder(source_of(w)) else [],
    script:
        "../scripts/fetch_source.py"


rule generate_demo:
    """Write a synthetic corpus in real file formats."""
    output:
        folder=directory(at(GENERATED_SOURCE)),
    log:
        log_of("generate_demo/{source}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=source_of,
        seed=CONFIG.seed,
    script:
        "../scripts/generate_demo.py"
