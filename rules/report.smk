from artiscope import __version__
from artiscope.report import outputs as pages
from artiscope.report.plan import config_without_secrets, files_read, listed_inputs

SPEAKER_PAGES = STUDY.paths(pages.SPEAKER_PAGE)


def report_category(wildcards):
    """Snakemake asks for this only when it makes its own report."""
    RUN.require_all_current()
    return "Report"


rule write_report:
    """One self-contained page, and in a large study one more for each speaker."""
    input:
        [path for path in STUDY.public_results() if path not in [str(at(pages.REPORT)), *SPEAKER_PAGES]],
        STUDY.intermediates_for_the_report(),
    output:
        page=report(at(pages.REPORT), category=report_category),
        speaker_pages=SPEAKER_PAGES,
        warnings=at(pages.WARNINGS),
    log:
        LOGS / "write_report/all.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=constant(config_without_secrets(CONFIG)),
        inputs=constant(listed_inputs(CONFIG, STUDY.sources)),
        version=__version__,
        reads=constant(files_read(CONFIG)),
    script:
        "../scripts/write_report.py"
