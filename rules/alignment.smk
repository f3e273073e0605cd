from artiscope.alignment import outputs as alignment
from artiscope.alignment.plan import aligned_entries, alignment_settings
from artiscope.corpus.plan import files_named, recordings_in_place

ALIGNED = aligned_entries(CONFIG)


rule align_transcripts:
    """Phone labels for the recordings that have a transcript and no timed labels."""
    input:
        source=lambda w: STUDY.source_folder(ALIGNED[w.aligned]),
    output:
        labels=directory(at(alignment.ALIGNED)),
        alignments=at(alignment.ALIGNMENTS),
    log:
        log_of("align_transcripts/{aligned}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=minutes(60),
    params:
        settings=lambda w: alignment_settings(ALIGNED[w.aligned]),
        recordings=lambda w: recordings_in_place(ALIGNED[w.aligned]),
        reads=lambda w: files_named(ALIGNED[w.aligned], "labels", "metadata", "pronunciations"),
        is_costly=True,
    script:
        "../scripts/align_transcripts.py"
