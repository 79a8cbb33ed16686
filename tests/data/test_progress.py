import pickle

from trisjfsc.data.progress import Step, step_text


def test_a_step_is_a_share_that_prints_as_words_in_any_process():
    step = pickle.loads(pickle.dumps(Step(0.25, "Reading.")))
    assert (4 * step, f"{step}", f"{step:.0%}") == (1, "Reading.", "25%")
    assert (step_text(step), step_text(0.25)) == ("Reading.", "")
