from artiscope.corpus.plan import files_named, user_files
from artiscope.report import analysis as pages

SPEAKER_PAGES = STUDY.paths(pages.SPEAKER_PAGE)


rule write_report:
    """One self-contained page, and in a large study one more for each speaker."""
    input:
        [path for path in STUDY.wanted_results() if path not in [at(pages.REPORT), *SPEAKER_PAGES]],
        [STUDY.source_folder(entry) for entry in STUDY.sources.by_key.values()],
    output:
        page=report(at(pages.REPORT), category=lambda wildcards: RUN.report_category()),
        speaker_pages=SPEAKER_PAGES,
        warnings=at(pages.WARNINGS),
    log:
        log_of("write_report/all.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=constant(pages.config_without_secrets(CONFIG)),
        sources=constant([STUDY.sources.result_of(entry) for entry in CONFIG.entries]),
        reads=constant([file for entry in CONFIG.entries for file in files_named(entry, *user_files(entry))]),
    script:
        "../scripts/write_report.py"
