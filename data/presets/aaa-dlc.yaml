# Ultrasound, with the points that DeepLabCut finds: as Articulate Assistant Advanced exports them, or in its own files.
speakers:
  sensors: {TT: tongueTip1, TB: tongueBlade1, TD: tongueDorsum1, TR: tongueRoot2}
  text_tracks: true
