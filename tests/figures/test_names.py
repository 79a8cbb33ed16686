from itertools import product

from trisjfsc.figures.names import short_names


def test_long_names_keep_what_tells_them_apart():
    words = product(["Mean", "Std"], ["Acc1298"], ["Mean", "Std"], ["Mem40_MFCC"], map(str, range(13)))
    short = short_names([*map("_".join, words), "brief", "x" * 99], 22)
    assert len(set(short)) == len(short)
    assert max(map(len, short)) <= 22
    assert short[-2] == "brief"
