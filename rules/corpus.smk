from artiscope.alignment import analysis as alignment
from artiscope.corpus import analysis as corpus
from artiscope.corpus.plan import bite_recording, files_named, label_settings, recordings_in_place

indexed = lambda w: STUDY.entry(w.section, w.name)


rule index_corpus:
    """Pair tracks or audio with their labels, which are then spelt, corrected and checked."""
    input:
        source=lambda w: STUDY.source_folder(indexed(w)),
        aligned=lambda w: [
            at(each, aligned=w.name) for each in (alignment.ALIGNED, alignment.ALIGNMENTS) if indexed(w).align
        ],
    output:
        utterances=at(corpus.UTTERANCES),
        tokens=at(corpus.TOKENS),
        phones=at(corpus.PHONE_SET),
        ledger=at(corpus.CORPUS_LEDGER),
    log:
        log_of("index_corpus/{name}/{section}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3),
        runtime=minutes(2),
    params:
        settings=lambda w: label_settings(indexed(w)),
        bite_recording=lambda w: bite_recording(indexed(w)),
        recordings=lambda w: recordings_in_place(indexed(w)),
        reads=lambda w: files_named(indexed(w), "labels", "corrections", "phones"),
    script:
        "../scripts/index_corpus.py"
