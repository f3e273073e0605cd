from artiscope.alignment import analysis as alignment
from artiscope.corpus.plan import bite_recording, files_named, label_settings, recordings_in_place, section_of

ALIGNED = alignment.aligned_entries(CONFIG)


rule find_prompts:
    """The recordings that have a transcript and no timed labels."""
    input:
        source=lambda w: STUDY.source_folder(ALIGNED[w.aligned]),
    output:
        takes=at(alignment.TAKES),
        refused=at(alignment.REFUSED_ROWS),
    log:
        log_of("find_prompts/{aligned}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1),
        runtime=minutes(1),
    params:
        section=lambda w: section_of(ALIGNED[w.aligned]),
        settings=lambda w: label_settings(ALIGNED[w.aligned]),
        bite_recording=lambda w: bite_recording(ALIGNED[w.aligned]),
        metadata=lambda w: ALIGNED[w.aligned].metadata,
        recordings=lambda w: recordings_in_place(ALIGNED[w.aligned]),
        reads=lambda w: files_named(ALIGNED[w.aligned], "labels", "metadata"),
    script:
        "../scripts/find_prompts.py"


rule align_transcripts:
    """Phone labels for those recordings."""
    input:
        source=lambda w: STUDY.source_folder(ALIGNED[w.aligned]),
        takes=rules.find_prompts.output.takes,
    output:
        labels=directory(at(alignment.ALIGNED)),
        rows=at(alignment.ALIGNED_ROWS),
    log:
        log_of("align_transcripts/{aligned}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=minutes(60),
    params:
        settings=lambda w: alignment.aligner_settings(ALIGNED[w.aligned]).model_dump(),
        recordings=lambda w: recordings_in_place(ALIGNED[w.aligned]),
        reads=lambda w: files_named(ALIGNED[w.aligned], "pronunciations"),
        costly=alignment.ALIGNMENT,
    script:
        "../scripts/align_transcripts.py"


rule tabulate_alignments:
    """A row for each prompt, and for each recording that has none."""
    input:
        aligned=rules.align_transcripts.output.rows,
        refused=rules.find_prompts.output.refused,
    output:
        alignments=at(alignment.ALIGNMENTS),
    log:
        log_of("tabulate_alignments/{aligned}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/tabulate_alignments.py"
