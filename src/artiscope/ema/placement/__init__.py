"""Where the sensors sat in each recording: one model of drift and steps, which is removed by default."""
