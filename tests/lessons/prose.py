"""What the built-in lessons say."""

from densitylab.lessons.course import built_in


def step(name):
    lesson, key = name.split("/")
    return built_in()[lesson].steps[key]


def says(name, *phrases):
    """Assert that a step, or a lesson's exercises, state these."""
    lesson, key = name.split("/")
    said = repr(built_in()[lesson].exercises if key == "exercises" else step(name))
    said = said.replace("\\n", " ").replace("$", "")
    assert [phrase for phrase in phrases if phrase not in said] == []
