"""The lessons: for each, its sliders, its experiment, and the check of its task. Their words are in assets/lessons."""

from trisjfsc.teaching.lessons import band, bound, chance, compression, enhancement, features, missing, norms, pictures

# The names stand in users' links.
LESSONS = {
    "norms": norms.LESSON,
    "band": band.LESSON,
    "enhancement": enhancement.LESSON,
    "bound": bound.LESSON,
    "features": features.LESSON,
    "compression": compression.LESSON,
    "chance": chance.LESSON,
    "missing": missing.LESSON,
    "pictures": pictures.LESSON,
}
