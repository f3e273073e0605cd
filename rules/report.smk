from artiscope import __version__
from artiscope.report import outputs as pages
from artiscope.report.plan import config_without_secrets, files_read

SPEAKER_PAGES = STUDY.paths(pages.SPEAKER_PAGE)


rule write_report:
    """One self-contained page, and in a large study one more for each speaker."""
    input:
        [path for path in STUDY.public_results() if path not in [at(pages.REPORT), *SPEAKER_PAGES]],
        STUDY.intermediates_for_the_report(),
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
        config=constant(config_without_secrets(CONFIG)),
        sources=constant([STUDY.sources.result_of(entry) for entry in CONFIG.entries]),
        version=__version__,
        reads=constant(files_read(CONFIG)),
    script:
        "../scripts/write_report.py"
