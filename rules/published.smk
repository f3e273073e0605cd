from artiscope.continuum import outputs as continuum
from artiscope.ema import outputs as ema
from artiscope.papers import outputs as published
from artiscope.papers.plan import published_subjects
from artiscope.roles import outputs as roles
from artiscope.sources.listing import Reading
from artiscope.support.resources import shipped


rule compare_publications:
    """Published values beside ours, for the papers' own speakers and corpus."""
    input:
        every(ema.PHONES, roles.STATISTICS, roles.CORRELATIONS, roles.SHIFTS),
        every(roles.LEVELS, roles.IPA, roles.MATCHED_THRESHOLD, continuum.ACCURACY, continuum.MODELS),
    output:
        published=at(published.PUBLISHED),
    log:
        log_of("compare_publications/all.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        speakers=published_subjects(CONFIG.speakers),
        corpora=published_subjects(CONFIG.corpora),
        dimensions=CONFIG.roles.dimensions,
        reads=constant([Reading(str(path)) for path in shipped("published").values()]),
    script:
        "../scripts/compare_publications.py"
