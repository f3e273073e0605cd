from artiscope.acoustics import analysis as acoustics
from artiscope.acoustics.analysis import encoder_files, encoding_needs
from artiscope.corpus.settings import AudioCheckSettings
from artiscope.corpus import analysis as corpus
from artiscope.corpus.analysis import of_corpus
from artiscope.corpus.plan import recordings_in_place
from artiscope.sources import sizing

needs_of_encoding = lambda name: encoding_needs(CONFIG.continuum.threads, STUDY.corpora[name].encoder)


rule fetch_front_end:
    """Download a pretrained encoder, if there is one, and take its checksum. Local, since it may need the network."""
    output:
        front_end=at(acoustics.FRONT_END),
    log:
        log_of("fetch_front_end/{corpus}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        encoder=lambda w: STUDY.corpora[w.corpus].encoder and STUDY.corpora[w.corpus].encoder.model_dump(),
        reads=lambda w: encoder_files(STUDY.corpora[w.corpus].encoder),
    script:
        "../scripts/fetch_front_end.py"


rule list_audio:
    """The audio files that have labels. An edit of the labels leaves this list, and so the vectors, as they are."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
        utterances=at(of_corpus(corpus.UTTERANCES)),
    output:
        audio=at(acoustics.AUDIO_FILES),
    log:
        log_of("list_audio/{corpus}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        recordings=lambda w: recordings_in_place(STUDY.corpora[w.corpus]),
    script:
        "../scripts/list_audio.py"


rule compute_vectors:
    """One vector for each frame of audio. Labels are joined to them afterwards."""
    input:
        source=lambda w: STUDY.source_folder(STUDY.corpora[w.corpus]),
        audio=rules.list_audio.output.audio,
        front_end=rules.fetch_front_end.output.front_end,
    output:
        vectors=directory(at(acoustics.VECTORS)),
        ledger=at(acoustics.VECTORS_LEDGER),
    log:
        log_of("compute_vectors/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: lambda w: needs_of_encoding(w.corpus)[0]
    resources:
        mem_mb=lambda w: needs_of_encoding(w.corpus)[1],
        runtime=lambda w, input: sizing.minutes_for(input, 60 if STUDY.corpora[w.corpus].encoder else 2),
    params:
        train=lambda w: STUDY.corpora[w.corpus].train,
        recordings=lambda w: recordings_in_place(STUDY.corpora[w.corpus]),
        costly=lambda w: acoustics.ENCODER_VECTORS if STUDY.corpora[w.corpus].encoder else acoustics.MFCC_VECTORS,
    script:
        "../scripts/compute_vectors.py"


rule check_audio:
    """Check that the labels are in time with the audio."""
    input:
        vectors=rules.compute_vectors.output.vectors,
        corpus_ledger=at(of_corpus(corpus.CORPUS_LEDGER)),
        vectors_ledger=rules.compute_vectors.output.ledger,
        utterances=at(of_corpus(corpus.UTTERANCES)),
        tokens=at(of_corpus(corpus.TOKENS)),
    output:
        checks=at(acoustics.AUDIO_CHECKS),
        verdicts=at(acoustics.AUDIO_VERDICTS),
        findings=at(acoustics.AUDIO_QUALITY),
        excluded=at(acoustics.EXCLUDED_AUDIO),
        ledger=at(acoustics.AUDIO_QUALITY_LEDGER),
    log:
        log_of("check_audio/{corpus}.log"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
        runtime=minutes(1),
    params:
        settings=lambda w: STUDY.corpora[w.corpus].part(AudioCheckSettings),
    script:
        "../scripts/check_audio.py"
