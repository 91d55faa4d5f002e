import pytest

from pragmacc.passes.options import make_pass, summary_of
from pragmacc.passes.registry import PASSES


@pytest.mark.parametrize("name", PASSES)
def test_pass_has_its_name_defaults_and_a_summary(name):
    made = make_pass(name)
    assert made.name == name
    assert summary_of(type(made)).endswith(".")
