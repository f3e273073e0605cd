usage:
  mandatory-flags:
    desc: >-
      artiscope is a Python package as well as a workflow, and cannot be deployed as a Snakemake module. Install it as its
      README says, and start it with `artiscope run`, which passes all further arguments on to Snakemake.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
