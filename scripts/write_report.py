from artiscope.config import Config
from artiscope.report.analysis import paged_speakers
from artiscope.report.attention import study_subjects, terminal_lines
from artiscope.report.methods import input_table
from artiscope.report.opening import found_lines, headlines_of
from artiscope.report.pages import main_page, parts_of, speaker_page
from artiscope.support.files import write_json, write_text
from artiscope.workflow.jobs import job, own_record, results_with_steps

params = snakemake.params

with job(snakemake) as outputs:
    results = results_with_steps(snakemake)
    config = Config(**params.config)
    inputs = input_table(results, config, params.sources, own_record(snakemake).files)
    subjects = study_subjects(parts_of(config), results, config, paged_speakers(config))
    headlines = headlines_of(parts_of(config), results, config)
    write_text(outputs.page, main_page(results, config, headlines, subjects, inputs))
    write_json(outputs.warnings, found_lines(config, headlines) + terminal_lines(subjects))
    for speaker, path in zip(paged_speakers(config), outputs.speaker_pages, strict=True):
        write_text(path, speaker_page(results, config, speaker))
