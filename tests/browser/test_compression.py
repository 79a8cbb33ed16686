import re

from benchmarks.driving import nudge


def test_more_codes_keep_more_accuracy(open_app):
    page = open_app("compression?data=demo")

    def precision(codes):
        line = page.get_by_text(f"With {codes} codes, RLC has").inner_text()
        return float(re.search(r"0\.\d+", line)[0])

    assert page.get_by_text("These labels do not compress.").is_visible()  # each has features of its own
    before = precision(3)
    nudge(page, "codes", 3)
    assert precision(6) > before
